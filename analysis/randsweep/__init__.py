"""Reads the results and model files of randsweep.

>>> results = randsweep.load("job.h5")
>>> results.summary("rmse_test")
"""

from randsweep.files import FormatError
from randsweep.model import Model, load_model
from randsweep.results import Results, load

__all__ = ["FormatError", "Model", "Results", "load", "load_model"]
