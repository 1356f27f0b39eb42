"""The obvious way to step an array, which the tests compare with."""

import numpy as np


def neighbours(alive, wrap):
    padded = np.pad(alive.astype(np.uint8), 1, mode="wrap" if wrap else "constant")
    height, width = alive.shape
    return sum(padded[y:y + height, x:x + width] for y in range(3) for x in range(3)) - alive


def evolved(cells, generations, born=(3,), survives=(2, 3), states=2, wrap=True):
    """Under a Generations rule, of which a Life-like one is the case of two states."""
    cells = np.asarray(cells).astype(np.uint8)
    for _ in range(generations):
        count = neighbours(cells == 1, wrap)
        lives = (cells == 0) & np.isin(count, born) | (cells == 1) & np.isin(count, survives)
        cells = np.where(lives, 1, np.where(cells == 0, 0, (cells + 1) % states)).astype(np.uint8)
    return cells


def random_cells(height, width, states=2, seed=1):
    return np.random.default_rng(seed).integers(0, states, (height, width), dtype=np.uint8)


def trimmed(cells):
    ys, xs = np.nonzero(cells)
    return cells[ys.min():ys.max() + 1, xs.min():xs.max() + 1]
