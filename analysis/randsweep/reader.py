"""Turns one results file into tables. A run may be writing it meanwhile."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import h5py
import numpy as np
import pandas as pd
from numpy.typing import NDArray

from randsweep.columns import BOOLEANS, METRICS, PARAMETERS
from randsweep.files import FormatError, attribute, opened

PENDING, DONE, FAILED = range(3)
STATUSES = ("pending", "done", "failed")
_TEXT_CHUNK_BYTES = 1 << 25


@dataclass(frozen=True)
class Source:
    """What a file holds besides its points."""

    path: Path
    job_text: str
    runs: pd.DataFrame


def read(path: Path) -> tuple[Source, pd.DataFrame]:
    with opened(path, "results") as file:
        points = _points(file)
        return Source(path, attribute(file, "job_text") or "", _runs(file)), points


def read_spectrum(path: Path, row: int, point_id: str) -> NDArray[np.float64]:
    """The spectrum of a done point, which was last seen in `row`."""
    with opened(path, "results") as file:
        ids, wanted = file["id"], point_id.encode()
        # A changed job rebuilds the file, and moves its rows.
        rows = [row] if row < len(ids) and ids[row] == wanted else np.flatnonzero(ids[()] == wanted)
        if len(rows) == 0 or file["status"][rows[0]] != DONE:
            raise ValueError(f"{path} no longer holds a result for {point_id}; load it again")
        start, count = file["spectrum_start"][rows[0]], file["spectrum_count"][rows[0]]
        if count <= 0:
            return np.empty(0)
        if not 0 <= start <= len(file["singular_values"]) - count:
            raise FormatError(f"{path} is damaged: the spectrum of {point_id} lies outside it")
        return np.asarray(file["singular_values"][start : start + count])


def _points(file: h5py.File) -> pd.DataFrame:
    # The writer marks a row only once its values are in place, so the marks are read first.
    status = file["status"][()]
    if not np.isin(status, (PENDING, DONE, FAILED)).all():
        raise FormatError(f"{file.filename} is damaged: a status is not 0, 1 or 2")
    error = file["error"][()]
    status[(status == FAILED) & (error == 0)] = PENDING  # a run has just taken it up again

    names = ("id", "setting", "in_job", *PARAMETERS, *METRICS, "run", "attempts", "spectrum_count")
    for name in names:
        if file[name].shape != status.shape:
            raise FormatError(f"{file.filename} is damaged: {name} has the wrong length")
    columns = {name: _column(file[name]) for name in names}
    for name in BOOLEANS:
        columns[name] = columns[name] == 1
    for name in METRICS:
        columns[name] = np.where(status == DONE, columns[name], np.nan)
    columns["run"] = np.where(status == PENDING, 0, columns["run"])
    columns["spectrum_count"] = np.where(status == DONE, columns["spectrum_count"], 0).astype(int)
    columns["status"] = np.array(STATUSES, object)[status]
    columns["reason"] = _meanings(file["error"], error)
    columns["reason"][status != FAILED] = None
    return pd.DataFrame(columns, copy=False)


def _runs(file: h5py.File) -> pd.DataFrame:
    used = ~np.isnan(file["run_start"][()])
    names = ["start", "update", "outcome", "points", "seconds", "version", "libraries", "blas"]
    names += ["kernels", "ranks", "workers"]
    columns = {}
    for name in names:
        dataset = file[f"run_{name}"]
        values = _texts(dataset) if dataset.dtype.kind == "S" else dataset[()]
        columns[name] = values[used]
    runs = pd.DataFrame({"run": file["run_number"][()][used], **columns})
    runs["outcome"] = _meanings(file["run_outcome"], columns["outcome"])
    for name in ("start", "update"):
        runs[name] = pd.to_datetime(runs[name], unit="s", utc=True).dt.round("ms")
    return runs


def _meanings(dataset: h5py.Dataset, codes: NDArray[Any]) -> NDArray[np.object_]:
    words = np.full(len(codes), "unknown", object)
    meanings = attribute(dataset, "flag_meanings").split()
    for code, word in zip(dataset.attrs["flag_values"], meanings, strict=True):
        words[codes == code] = word
    return words


def _column(dataset: h5py.Dataset) -> NDArray[Any]:
    if dataset.dtype.kind == "S":
        return _texts(dataset)
    values: NDArray[Any] = dataset[()]
    if dataset.dtype.kind == "f":
        return values
    unused = values == -1
    return np.where(unused, np.nan, values) if unused.any() else values.astype(np.int64)


def _texts(dataset: h5py.Dataset) -> NDArray[np.object_]:
    """Most text repeats for many rows on end, so each stretch is decoded once and shared."""
    texts = np.empty(len(dataset), object)
    step = max(1, _TEXT_CHUNK_BYTES // dataset.dtype.itemsize)
    for first in range(0, len(dataset), step):
        cells = dataset[first : first + step]
        starts = np.concatenate([[True], cells[1:] != cells[:-1]])
        words = [cell.decode(errors="replace") or None for cell in cells[starts].tolist()]
        texts[first : first + step] = np.array(words, object)[np.cumsum(starts) - 1]
    return texts
