#!/usr/bin/env python3
"""Measures the Python module, with its default options, against its targets.

    PYTHONPATH=build/python bench/python_speed.py

Each figure is the median of several whole calls. The plain NumPy and SciPy loops are timed over fewer generations and
scaled, since each of their generations costs the same, and the faster of them is the one to beat. All must agree on the
cells. The exit status is 1 if a target is missed.
"""

import argparse
import statistics
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage, signal  # type: ignore[import-untyped]

import warplife

Cells = NDArray[np.uint8]

TRANSFER_SIDE = 16384
LEAST_CELLS_A_SECOND = 1e9
SMALL_SIDE = 64
SMALL_STEPS = 500  # A soup of that size is still active.
MOST_MICROSECONDS_A_STEP = 20
RUN_SIDE = 4096
RUN_GENERATIONS = 1000
LEAST_SPEED_UP = 100
KERNEL = np.array([[1, 1, 1], [1, 0, 1], [1, 1, 1]], np.uint8)


@dataclass(frozen=True)
class Timer:
    clock: Callable[[], float]
    repeats: int

    def once(self, work: Callable[[], object]) -> float:
        start = self.clock()
        work()
        return self.clock() - start

    def median(self, work: Callable[[], object]) -> float:
        return statistics.median(self.once(work) for _ in range(self.repeats))


def random_cells(side: int, seed: int = 1) -> Cells:
    return np.random.default_rng(seed).integers(0, 2, (side, side), dtype=np.uint8)


def report(name: str, figure: str, met: bool | None = None) -> bool:
    """A figure with no target has `met` None."""
    print(f"{name:58} {figure:>22} {'' if met is None else 'met' if met else 'MISSED'}", flush=True)
    return met is not False


def check_equal(found: Cells, expected: Cells, name: str) -> None:
    if not np.array_equal(found, expected):
        sys.exit(f"{name}: the cells differ")


def measure_transfers(timer: Timer) -> bool:
    cells = random_cells(TRANSFER_SIDE)
    life = warplife.Simulation.from_array(cells, grid="torus")
    check_equal(life.to_array(), cells, "there and back")

    def measure(name: str, work: Callable[[], object], has_target: bool = True) -> bool:
        rate = cells.size / timer.median(work)
        met = rate >= LEAST_CELLS_A_SECOND if has_target else None
        return report(f"{TRANSFER_SIDE}x{TRANSFER_SIDE} {name}", f"{rate:.2e} cells/s", met)

    load = partial(warplife.Simulation.from_array, grid="torus")
    return all([measure("from_array", partial(load, cells)),
                measure("from_array, on the infinite plane", partial(load, cells, grid=None)),
                measure("from_array, of booleans", partial(load, cells.view(bool))),
                measure("set_array", partial(life.set_array, cells)),
                measure("to_array", life.to_array),
                measure("from_array, in Fortran order", partial(load, cells.T)),
                measure("from_array, of int64", partial(load, cells.astype(np.int64)), has_target=False)])


def measure_small_steps(timer: Timer) -> bool:
    def measure(name: str, grid: str | None, step: Callable[[warplife.Simulation], object], has_target: bool) -> bool:
        def run(life: warplife.Simulation) -> None:
            for _ in range(SMALL_STEPS):
                step(life)

        boards = (warplife.Simulation.from_array(random_cells(SMALL_SIDE, seed), grid=grid)
                  for seed in range(4 * timer.repeats))
        microseconds = statistics.median(timer.once(partial(run, life)) for life in boards) / SMALL_STEPS * 1e6
        met = microseconds < MOST_MICROSECONDS_A_STEP if has_target else None
        return report(f"{SMALL_SIDE}x{SMALL_SIDE} {name}", f"{microseconds:.1f} microseconds", met)

    def step_and_read(life: warplife.Simulation) -> Cells:
        life.advance()
        return life.to_array()

    return all([measure("torus, a step", "torus", warplife.Simulation.advance, True),
                measure("plane, a step", "plane", warplife.Simulation.advance, True),
                measure("on the infinite plane, a step", None, warplife.Simulation.advance, True),
                measure("torus, a step and to_array", "torus", step_and_read, False)])


def count_by_rolling(cells: Cells) -> Cells:
    shifts = [(dy, dx) for dy in (-1, 0, 1) for dx in (-1, 0, 1) if dy or dx]
    return sum((np.roll(cells, shift, (0, 1)) for shift in shifts[1:]), np.roll(cells, shifts[0], (0, 1)))


NEIGHBOUR_COUNTS: dict[str, Callable[[Cells], Cells]] = {
    "numpy.roll": count_by_rolling,
    "scipy.ndimage.convolve": lambda cells: ndimage.convolve(cells, KERNEL, mode="wrap"),
    "scipy.signal.convolve2d": lambda cells: signal.convolve2d(cells, KERNEL, mode="same", boundary="wrap"),
}


def run_plainly(cells: Cells, generations: int, count_neighbours: Callable[[Cells], Cells]) -> Cells:
    for _ in range(generations):
        count = count_neighbours(cells)
        cells = ((count == 3) | (cells == 1) & (count == 2)).astype(np.uint8)
    return cells


def run_with_warplife(cells: Cells, generations: int) -> Cells:
    life = warplife.Simulation.from_array(cells, grid="torus")
    life.advance(generations)
    return life.to_array()


def measure_run(timer: Timer, plain_generations: int) -> bool:
    cells = random_cells(RUN_SIDE)
    title = f"{RUN_SIDE}x{RUN_SIDE}, {RUN_GENERATIONS} generations"
    expected = run_with_warplife(cells, plain_generations)
    plain_seconds = []
    for name, count_neighbours in NEIGHBOUR_COUNTS.items():
        start = timer.clock()
        found = run_plainly(cells, plain_generations, count_neighbours)
        plain_seconds.append((timer.clock() - start) * RUN_GENERATIONS / plain_generations)
        check_equal(found, expected, name)
        report(f"{title}, {name}", f"{plain_seconds[-1]:.1f} s")
    seconds = timer.median(partial(run_with_warplife, cells, RUN_GENERATIONS))
    report(f"{title}, warplife, there and back", f"{seconds:.3f} s")
    speed_up = min(plain_seconds) / seconds
    return report("against the fastest of those", f"{speed_up:.0f} times", speed_up >= LEAST_SPEED_UP)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--repeats", type=int, default=5)
    parser.add_argument("--plain-generations", type=int, default=20, help="how many NumPy and SciPy are timed for")
    parser.add_argument("--cpu-time", action="store_true",
                        help="count the processor time of all threads, and not time on the wall; for a busy machine")
    args = parser.parse_args()
    if min(args.repeats, args.plain_generations) < 1:
        parser.error("the counts must be 1 or more")
    timer = Timer(time.process_time if args.cpu_time else time.perf_counter, args.repeats)
    met = [measure_transfers(timer), measure_small_steps(timer), measure_run(timer, args.plain_generations)]
    sys.exit(0 if all(met) else 1)


if __name__ == "__main__":
    main()
