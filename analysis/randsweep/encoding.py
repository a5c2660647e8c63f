"""Turns a DataFrame into a model's inputs, as its training table was."""

import re
from dataclasses import dataclass
from itertools import islice
from typing import Any

import h5py
import numpy as np
import pandas as pd
from numpy.typing import NDArray

from randsweep.files import attribute, texts


@dataclass(frozen=True)
class Variable:
    """A column of the training table."""

    name: str  # "" if it had none
    position: int  # from 0
    levels: list[str]  # none if it is numeric

    def encode(self, column: "pd.Series[Any]") -> NDArray[np.float64]:
        """One column, or one for each level. A missing value gives NaN."""
        if not self.levels:
            try:
                return np.asarray(column.to_numpy(float, na_value=np.nan)).reshape(-1, 1)
            except (TypeError, ValueError) as error:
                raise ValueError(f'column "{column.name}" must hold numbers: {error}') from error
        codes, values = pd.factorize(column)
        rows = np.full((len(values) + 1, len(self.levels)), np.nan)  # a missing value's code is -1
        rows[:-1] = np.eye(len(self.levels))[[self._level(value, column.name) for value in values]]
        return rows[codes]

    def _level(self, value: Any, column: Any) -> int:
        """pandas reads a level such as 01 or TRUE as a number or a boolean."""
        if isinstance(value, str):
            text = value if value in self.levels else value.strip()
            matches = [level == text for level in self.levels]
        elif isinstance(value, bool | np.bool_):
            matches = [level.lower() == str(value).lower() for level in self.levels]
        else:
            matches = list(pd.to_numeric(pd.Series(self.levels), errors="coerce") == value)
        if sum(matches) != 1:
            raise ValueError(
                f'column "{column}" holds "{value}", which is not one of the levels seen in '
                f"training: {', '.join(self.levels[:12])}{', ...' * (len(self.levels) > 12)}"
            )
        return matches.index(True)


@dataclass(frozen=True)
class Schema:
    """The columns that a model was trained on."""

    inputs: list[Variable]
    targets: list[Variable]
    file_columns: int | None  # those left out included; None if their order is not known

    def encode(self, table: pd.DataFrame) -> NDArray[np.float64]:
        named = any(v.name for v in self.inputs) and any(isinstance(c, str) for c in table.columns)
        places = self._by_name(table) if named else self._by_position(table.shape[1])
        pairs = zip(self.inputs, places, strict=True)
        return np.hstack([variable.encode(table.iloc[:, place]) for variable, place in pairs])

    def _by_name(self, table: pd.DataFrame) -> list[int]:
        names = [str(name).strip() for name in table.columns]
        places, absent = [], []
        # Where the model knows both "t" and "T", one must not stand in for the other.
        known = {variable.name for variable in self.inputs + self.targets}
        folded = [None if name in known else name.lower() for name in names]
        for variable in self.inputs:
            wanted = variable.name or f"Unnamed: {variable.position}"
            found = [i for i, name in enumerate(names) if name == wanted]
            found = found or [i for i, name in enumerate(folded) if name == wanted.lower()]
            if len(found) > 1:
                raise ValueError(f'X has {len(found)} columns named "{wanted}"; rename all but one')
            places += found
            absent += [] if found else [wanted]
        if absent:
            raise ValueError(f"X lacks the columns {absent}; to go by position, pass an array")
        return places

    def _by_position(self, count: int) -> list[int]:
        positions = [variable.position for variable in self.inputs]
        if count == self.file_columns:
            return positions
        if count + len(self.targets) == self.file_columns:
            return [p - sum(target.position < p for target in self.targets) for p in positions]
        if count == len(positions):
            return [int(rank) for rank in np.argsort(np.argsort(positions))]
        raise ValueError(
            f"X has {count} columns, which cannot be matched by name; give all those of the "
            f"training table, or its {len(positions)} inputs alone"
        )


def read_schema(file: h5py.File) -> Schema:
    if "variable_names" not in file:
        return _implied_schema(file)
    levels = iter(texts(file, "levels") if "levels" in file else [])
    counts = file["variable_levels"][()]
    columns = zip(
        texts(file, "variable_names"), file["variable_positions"][()], counts, strict=True
    )
    variables = [Variable(name, int(at), list(islice(levels, n))) for name, at, n in columns]
    inputs = int(np.sum(np.cumsum(np.maximum(counts, 1)) <= len(file["input_names"])))
    return Schema(variables[:inputs], variables[inputs:], attribute(file, "file_columns"))


def _implied_schema(file: h5py.File) -> Schema:
    """For a model of a formula or of arrays, or one written before files held a schema."""
    inputs = len(file["input_names"])
    names = texts(file, "input_names") + texts(file, "output_names")
    variables = [Variable(name, i, []) for i, name in enumerate(names)]
    count = None if re.search('"(x|y|drop)": ', attribute(file, "data_spec") or "") else len(names)
    if all(re.fullmatch(r"column \d+", name) for name in names):
        variables = [Variable("", int(name.split()[1]) - 1, []) for name in names]
        count = max(variable.position for variable in variables) + 1
    return Schema(variables[:inputs], variables[inputs:], count)
