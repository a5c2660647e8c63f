"""The command randsweep-report."""

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path

import h5py

from randsweep.files import FormatError
from randsweep.report.build import build
from randsweep.results import load


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="randsweep-report",
        description="Writes one self-contained HTML page on a sweep, finished or not.",
    )
    add = parser.add_argument
    add("results", nargs="+", type=Path, metavar="RESULTS", help="results files, read as one sweep")
    add("-o", "--output", type=Path, metavar="PAGE", help="default: the first file's name, .html")
    add("--figures", type=Path, metavar="DIR", help="also save PDF figures, CSV and LaTeX tables")
    add("--all", action="store_true", help="include finished points that have left their job")
    return parser


def main(arguments: Sequence[str] | None = None) -> int:
    """Returns the exit status: 0, 1 if the report cannot be written, or 2 for bad input."""
    parser = _parser()
    options = parser.parse_args(arguments)
    status = 2
    try:
        results = load(*options.results, all=options.all)
        page = options.output or Path(options.results[0].name).with_suffix(".html")
        if page.is_dir():
            parser.error(f"{page} is a folder; give -o the name of a page, such as report.html")
        if page.suffix.lower() in (".h5", ".yaml", ".yml") or h5py.is_hdf5(page):
            parser.error(f"will not write a page over {page}; give -o a name that ends in .html")
        status = 1
        document = build(results)
        document.write_html(page)
        if options.figures:
            document.write_files(options.figures)
    except (OSError, FormatError) as error:
        print(f"{parser.prog}: {error}", file=sys.stderr)
        return status
    print(page)
    return 0
