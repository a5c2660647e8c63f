"""The names of the columns, and what kind each is."""

import difflib
from collections.abc import Iterable

# fmt: off
PARAMETERS = (
    "label", "target", "theta", "data", "data_spec", "D", "N", "N_test", "sampling", "noise",
    "noise_kind", "init", "lambda", "r", "s", "neighbours", "candidates", "anchor", "activation",
    "poly_tol", "poly_degree", "poly_margin", "poly_norm", "direct_links", "output_bias", "M",
    "M_ratio", "rcond", "ridge", "center_y", "rank_ratio", "seed", "data_seed", "fold", "loo",
    "spectrum",
)
METRICS = (
    "rmse_train", "rmse_val", "rmse_test", "rmse_loo", "rmse_baseline", "accuracy_train",
    "accuracy_val", "accuracy_test", "rank", "cutoff", "rank_approx", "rank_entropy", "sigma_max",
    "sigma_min", "dof", "beta_norm", "degree", "degree_error", "poly_L", "rank_bound",
    "good_features", "bad_features", "route", "ranks", "seconds",
)
# fmt: on
SEEDS = ("seed", "data_seed", "fold")
BOOLEANS = ("in_job", "direct_links", "output_bias", "center_y", "loo")


def find(name: str, columns: Iterable[str]) -> str:
    """The column that `name` means. Letter case is ignored, and `lambda_` and `λ` are `lambda`."""
    known = {column.lower(): column for column in columns}
    wanted = "lambda" if name.lower() in ("lambda_", "λ") else name.lower()
    if wanted in known:
        return known[wanted]
    close = difflib.get_close_matches(wanted, known, n=1)
    hint = f'did you mean "{known[close[0]]}"?' if close else "Results.points has them all"
    raise ValueError(f'unknown column "{name}"; {hint}')
