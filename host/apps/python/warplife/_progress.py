"""The `progress` argument of long calls."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from ._errors import BadTypeError
from ._results import number_text

Callback = Callable[[int], object]
Progress = Callback | bool | None


@contextmanager
def reporting(progress: Progress, unit: str, goal: int | None = None) -> Iterator[Callback | None]:
    """Gives the function that the extension is to call. For True, that keeps one line of standard error up to date."""
    if progress is None or progress is False:
        yield None
        return
    if progress is not True:
        if not callable(progress):
            raise BadTypeError(f"progress must be a function or True, not {type(progress).__name__}")
        yield progress
        return

    ending = "" if goal is None else f" of {number_text(goal, ',')}"
    width = 0

    def show(reached: int) -> None:
        nonlocal width
        line = f"{unit} {number_text(reached, ',')}{ending}"
        width = max(width, len(line))
        print("\r" + line.ljust(width), end="", file=sys.stderr, flush=True)

    try:
        yield show
    finally:
        if width:
            print(file=sys.stderr)
