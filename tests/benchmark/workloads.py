"""What is timed. A workload is a few jobs, by name; the benchmark adds the seeds."""

import itertools

DUDEK = {
    "target": "chirp",
    "D": 2,
    "N": 5000,
    "N_test": 100_000,
    "M": 500,
    "noise": 0.2,
    "rcond": "numpy",  # the cut-off of lstsq, so that every contender solves the same problem
    "cases": [
        {"label": "RNN1", "init": "dudek", "r": 0.1, "s": 5},
        {"label": "RNN2", "init": "uniform", "lambda": 1},
        {"label": "RNN3", "init": "uniform", "lambda": 1, "direct_links": True},
    ],
}

LARGE = {
    "target": "chirp",
    "D": 20,
    "N": 30_000,
    "N_test": 5000,
    "M": 3000,
    "noise": 0,
    "rcond": "numpy",
    "init": "uniform",
    "lambda": 1,
}

WORKLOADS = {
    "dudek": {
        "width": {**DUDEK, "M": list(range(100, 2001, 100))},
        "noise": {**DUDEK, "noise": [tenths / 10 for tenths in range(11)]},
        "samples": {**DUDEK, "N": list(range(500, 5001, 500))},
    },
    "large": {"large": LARGE},
    # Only shows that the benchmark works.
    "tiny": {"width": {**DUDEK, "N": 1000, "N_test": 1000, "M": [20, 40]}},
}

SEEDS = {"large": 1, "scaling": 10}


def points_of(job):
    """Each point of a job whose axes are lists, as a dict."""
    shared = {key: value for key, value in job.items() if key != "cases"}
    for case in job.get("cases", [{}]):
        keys = shared | case
        axes = [value if isinstance(value, list) else [value] for value in keys.values()]
        for values in itertools.product(*axes):
            yield dict(zip(keys, values, strict=True))
