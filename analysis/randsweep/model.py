"""One fitted network, from the file that `randsweep model` writes."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.polynomial import legendre
from numpy.typing import ArrayLike, NDArray
from scipy import special

from randsweep.columns import BOOLEANS, METRICS, PARAMETERS
from randsweep.encoding import Schema, read_schema
from randsweep.files import FormatError, PathLike, attribute, opened, texts

Array = NDArray[np.float64]

ACTIVATIONS: dict[str, Callable[[Array], Array]] = {
    "logistic": special.expit,
    "tanh": np.tanh,
    "relu": lambda z: np.maximum(z, 0),
    "softplus": lambda z: np.logaddexp(z, 0),
    "silu": lambda z: z * special.expit(z),
    "gaussian": lambda z: np.exp(-z * z),
    "sin": np.sin,
    "cos": np.cos,
}
_TILE_VALUES = 1 << 18


@dataclass(frozen=True, eq=False, repr=False)
class Model:
    """A network and its point.

    The samples are None unless the file was written with `--with-data`. Unlike in the file, their
    inputs are in the table's own units, so `predict(X_test)` estimates `y_test`.
    """

    id: str
    parameters: dict[str, Any]  # those that the point uses
    metrics: dict[str, float]
    input_names: list[str]
    output_names: list[str]
    weights: Array  # neurons by inputs, for scaled inputs: (x - x_offset) / x_scale
    bias: Array
    beta: Array  # columns of H by outputs
    x_offset: Array
    x_scale: Array
    y_offset: Array
    schema: Schema
    x_fill: Array | None = None  # stands for a missing input, if it did so in training
    poly_coefficients: Array | None = None  # a Legendre series in z / metrics["poly_L"]
    X_train: Array | None = None
    y_train: Array | None = None
    X_val: Array | None = None
    y_val: Array | None = None
    X_test: Array | None = None
    y_test: Array | None = None

    def __repr__(self) -> str:
        neurons, inputs = self.weights.shape
        return f"<Model {self.id}: D={inputs}, M={neurons}, {self.parameters['activation']}>"

    @property
    def classes(self) -> list[str]:
        """The class of each output; empty unless the model is a classifier."""
        return self.schema.targets[0].levels

    def activation(self, z: Array) -> Array:
        """The activation in use: the polynomial, if there is one."""
        if self.poly_coefficients is None:
            return ACTIVATIONS[self.parameters["activation"]](z)
        return np.asarray(legendre.legval(z / self.metrics["poly_L"], self.poly_coefficients))

    def features(self, X: ArrayLike | pd.DataFrame) -> Array:
        """H: the direct links, the output bias, then the neurons. `X` is as for `predict`."""
        x = (self._inputs(X) - self.x_offset) / self.x_scale
        blocks = [x] if self.parameters["direct_links"] else []
        if self.parameters["output_bias"]:
            blocks.append(np.ones((len(x), 1)))
        return np.hstack([*blocks, self.activation(x @ self.weights.T + self.bias)])

    def predict(self, X: ArrayLike | pd.DataFrame) -> Array:
        """Rows by outputs, for rows by inputs, both in the table's own units.

        A DataFrame is taken as `randsweep predict` takes a table: its columns are picked by name,
        and nominal ones are encoded. An array has one column for each of `input_names`. A vector is
        one row, or with one input a column.
        """
        x = self._inputs(X)
        y = np.empty((len(x), self.beta.shape[1]))
        step = max(1, _TILE_VALUES // len(self.beta))
        for first in range(0, len(x), step):
            y[first : first + step] = self.features(x[first : first + step]) @ self.beta
        return y + self.y_offset

    def classify(self, X: ArrayLike | pd.DataFrame) -> NDArray[np.str_]:
        """For each row, the name of the class with the largest output."""
        if not self.classes:
            raise ValueError("the model has no classes; use predict")
        return np.asarray(np.array(self.classes)[self.predict(X).argmax(axis=1)])

    def _inputs(self, X: ArrayLike | pd.DataFrame) -> Array:
        if isinstance(X, pd.DataFrame):
            X = self.schema.encode(X)
        x, inputs = np.asarray(X, float), len(self.input_names)
        if x.ndim < 2:
            x = x.reshape(-1, 1) if inputs == 1 else x.reshape(1, -1)
        if x.ndim != 2 or x.shape[1] != inputs:
            raise ValueError(f"X has shape {np.shape(X)}, but the model takes (rows, {inputs})")
        if self.x_fill is not None:
            x = np.where(np.isnan(x), self.x_fill, x)
        if not np.isfinite(x).all():
            row, column = np.argwhere(~np.isfinite(x))[0]
            raise ValueError(
                f'X has {x[row, column]} for "{self.input_names[column]}" in row {row}, counted '
                "from 0; give a finite number, or leave the row out"
            )
        return x


def load_model(path: PathLike) -> Model:
    path = Path(path).expanduser()
    with opened(path, "model") as file:
        parameters = {name: attribute(file, name) for name in PARAMETERS if name in file.attrs}
        parameters |= {name: bool(parameters[name]) for name in BOOLEANS if name in parameters}
        if parameters["activation"] not in ACTIVATIONS:
            raise FormatError(
                f'{path} uses the activation "{parameters["activation"]}", which this package '
                "does not know; install a newer randsweep"
            )
        names = ["weights", "bias", "beta", "x_offset", "x_scale", "y_offset"]
        if "poly_tol" in parameters or "poly_degree" in parameters:
            names.append("poly_coefficients")
        if attribute(file, "imputes"):
            names.append("x_fill")
        arrays = {name: file[name][()] for name in names}
        for part in ("train", "val", "test"):
            if f"X_{part}" in file:
                arrays[f"X_{part}"] = file[f"X_{part}"][()] * arrays["x_scale"] + arrays["x_offset"]
                arrays[f"y_{part}"] = file[f"y_{part}"][()]
        return Model(
            id=attribute(file, "id"),
            parameters=parameters,
            metrics={name: attribute(file, name) for name in METRICS if name in file.attrs},
            input_names=texts(file, "input_names"),
            output_names=texts(file, "output_names"),
            schema=read_schema(file),
            **arrays,
        )
