"""The soup search."""

from collections.abc import Iterable
from typing import SupportsIndex

from . import _arguments as check
from . import _core
from ._arguments import PathName
from ._options import BackendName, hardware
from ._progress import Progress, reporting
from ._results import SearchResult


def _result(found: "_core._SearchResult") -> SearchResult:
    root, rule, symmetry, first, soups, seconds, objects, unlisted, unsettled_soups, unsettled = found
    objects.sort(key=lambda each: -each[2])
    return SearchResult(root, rule, symmetry, first, soups, seconds,
                        census={code: count for code, _, count, _ in objects},
                        samples={code: samples for code, _, _, samples in objects},
                        names={code: name for code, name, _, _ in objects if name},
                        unlisted_objects=unlisted, unsettled_soups=unsettled_soups, unsettled=unsettled)


def search(soups: SupportsIndex, *, root: str | None = None, first: SupportsIndex = 0, symmetry: str = "C1",
           rule: PathName = "B3/S23", rule_folders: PathName | Iterable[PathName] | None = None,
           allow_explosive: bool = False, backend: BackendName = "auto", threads: SupportsIndex | None = None,
           device: SupportsIndex | None = None, progress: Progress = None) -> SearchResult:
    """Runs apgsearch's soups to their end, and counts the objects that they leave.

    After Ctrl+C, the KeyboardInterrupt's `partial` is the result for the soups that were done.

    Args:
        soups: How many to run, numbered from `first`.
        root: A soup's id is this and then its number. By default it is new and random.
        allow_explosive: Otherwise a rule whose first soups explode raises PastLimitError.
        progress: True, or a function that is given the number of soups done.
    """
    count = check.whole(soups, "soups", 1, 10**18)
    with reporting(progress, "soup", count) as report:
        try:
            return _result(_core.search(
                count, b"" if root is None else check.text(root, "root"), check.whole(first, "first", 0, 10**18),
                check.text(symmetry, "symmetry"), check.name_or_path(rule, "rule"), check.folders(rule_folders),
                bool(allow_explosive), *hardware(backend, threads, device), report))
        except KeyboardInterrupt as interrupt:
            if hasattr(interrupt, "partial"):
                interrupt.partial = _result(interrupt.partial)
            raise
