"""The program's random numbers, by NumPy's Philox."""

import numpy as np

TRAIN_INPUTS, TEST_INPUTS, NOISE, SPLIT, WEIGHTS, BIAS, SLOPE, ANCHOR, CANDIDATES = range(1, 10)


def item_draws(seed, purpose, items, count):
    """The first `count` uniform draws of each of these items."""

    def four(item, group):
        # NumPy steps the counter before it draws.
        counter = (item + (group << 64) - 1) % 2**256
        return np.random.Philox(key=[seed, purpose], counter=counter).random_raw(4)

    groups = range(-(-count // 4))
    bits = np.array([np.concatenate([four(item, group) for group in groups]) for item in items])
    return ((bits[:, :count] >> np.uint64(12)) + 0.5) / 2**52


def uniform(seed, purpose, items, count):
    """The same, of the first so many items."""
    return item_draws(seed, purpose, range(items), count)
