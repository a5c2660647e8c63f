"""Small jobs of every shape that plots and reports must handle."""

SMALL = {"target": "bumps", "N": 60, "N_test": 40, "M": 20, "lambda": 10}
LABELS = [
    "<script>document.title='run'</script>",
    "=1+1",
    "_hidden",
    r"$5 & $\nope 50% #1",
    r"[a] \input{x} ../λ",
]

ONE_POINT = SMALL
ONE_AXIS = SMALL | {"M": [5, 10, 20, 40], "seed": [1, 2, 3, 4, 5]}
FOUR_AXES = SMALL | {
    "D": [1, 2],
    "M": [5, 10, 20],
    "lambda": [1, 10, 100],
    "ridge": [0, 1e-8, 1e-2],
    "seed": [1, 2, 3],
}
LABELLED = SMALL | {
    "M": [5, 10],
    "cases": [{"label": label, "lambda": i + 1} for i, label in enumerate(LABELS)],
}
# No polynomial of an allowed degree meets the tolerance at the largest lambda.
FAILING = SMALL | {"lambda": [1, 2, 4, 1e5], "poly_tol": ["none", 1e-6], "seed": [1, 2]}
