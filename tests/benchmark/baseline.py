"""The sweep as a careful NumPy user would write it: baseline.py JOB.json RESULTS.h5 CORES.

One process a core with one BLAS thread each, the costliest points first, one lstsq a point, no
temporary arrays in the activation, and the test set in blocks that stay in cache. With fewer
points than cores, the spare cores go to the BLAS. Its draws come from the same distributions as the
engine's, but are not the same numbers.
"""

import json
import sys
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import h5py
import numpy as np
import threadpoolctl

from workloads import points_of

BLOCK_BYTES = 512 * 1024


def chirp(inputs):
    return np.einsum("nd,nd->n", np.sin(20 * np.exp(inputs)), inputs * inputs)


def draw_uniform(point, random):
    scale = point["lambda"]
    layer = random.uniform(-scale, scale, (point["D"] + 1, point["M"]))
    return layer[:-1], layer[-1]


def draw_dudek(point, random):
    shape, flattest = (point["D"], point["M"]), np.log(1 / point["r"] - 1)
    slopes = random.uniform(flattest, point["s"] * flattest, point["M"])
    slopes[random.random(point["M"]) < 0.5] *= -1
    shares = random.uniform(-1, 1, shape)
    weights = shares * (slopes / shares.sum(axis=0))
    return weights, -np.einsum("dm,dm->m", weights, random.random(shape))


TARGETS = {"chirp": chirp}
INITIALISERS = {"uniform": draw_uniform, "dudek": draw_dudek}


def logistic_layer(inputs, negated_layer, out=None):
    """`inputs` ends in a column of ones, so that one product also adds the bias."""
    out = np.matmul(inputs, negated_layer, out=out)
    with np.errstate(over="ignore"):
        np.exp(out, out=out)
    out += 1
    return np.divide(1, out, out=out)


def predict(inputs, negated_layer, beta):
    neurons = negated_layer.shape[1]
    links = len(beta) - neurons
    block = np.empty((max(8, BLOCK_BYTES // (8 * neurons)), neurons))
    predictions = inputs[:, :links] @ beta[:links]
    for first in range(0, len(inputs), len(block)):
        rows = inputs[first : first + len(block)]
        hidden = logistic_layer(rows, negated_layer, out=block[: len(rows)])
        predictions[first : first + len(rows)] += hidden @ beta[links:]
    return predictions


def fit(point):
    """The training and the test RMSE."""
    random = np.random.default_rng(point["seed"])
    negated_layer = -np.vstack(INITIALISERS[point["init"]](point, random))
    inputs = np.ones((point["N"] + point["N_test"], point["D"] + 1))
    inputs[:, :-1] = random.random((len(inputs), point["D"]))
    train, test = np.split(inputs, [point["N"]])
    y_train, y_test = np.split(TARGETS[point["target"]](inputs[:, :-1]), [point["N"]])
    y_train += random.uniform(-point["noise"], point["noise"], len(train))

    matrix = logistic_layer(train, negated_layer)
    if point.get("direct_links"):
        matrix = np.column_stack([train[:, :-1], matrix])
    beta = np.linalg.lstsq(matrix, y_train, rcond=None)[0]
    residuals = matrix @ beta - y_train, predict(test, negated_layer, beta) - y_test
    return [np.sqrt(np.mean(np.square(residual))) for residual in residuals]


def use_threads(count):
    threadpoolctl.threadpool_limits(count)


def main(job, results, cores):
    points = list(points_of(json.loads(Path(job).read_text())))
    points.sort(key=lambda point: point["N"] * point["M"] ** 2, reverse=True)
    processes = min(int(cores), len(points))
    threads = int(cores) // processes
    with ProcessPoolExecutor(processes, initializer=use_threads, initargs=[threads]) as pool:
        errors = np.array(list(pool.map(fit, points)))
    with h5py.File(results, "w") as file:
        file["rmse_train"], file["rmse_test"] = errors.T


if __name__ == "__main__":
    main(*sys.argv[1:])
