"""The report on a sweep, and the document writer that it is made with."""

from randsweep.report.document import Document, Section

__all__ = ["Document", "Section"]
