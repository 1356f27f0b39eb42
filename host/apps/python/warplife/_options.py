"""The keyword arguments that every way of making a simulation takes."""

from collections.abc import Iterable
from typing import Literal, SupportsIndex, TypedDict, get_args

from . import _arguments as check
from . import _core
from ._arguments import PathName
from ._errors import BadTypeError

BackendName = Literal["auto", "cuda", "cpu", "hashlife"]
BACKENDS: tuple[BackendName, ...] = get_args(BackendName)  # In the order of warplife::Backend.


class Options(TypedDict, total=False):
    """The keyword arguments of `Simulation` and its class methods, besides `rule` and `grid`.

    Attributes:
        backend: "auto", the default, chooses and may change its choice as the pattern evolves.
        threads: By default, the cores that the process may use.
        device: The number of a GPU. By default, the best.
        max_memory: Bytes for the board. By default, most of what the process may use.
        history_memory: Bytes for the snapshots and edits that serve going back. By default, 64 MiB.
        rule_folders: Searched for NAME.rule, before the pattern's own folder and the usual places.
        marks: Whether History and Super rules keep all their states. By default only their live cells show.
    """

    backend: BackendName
    threads: SupportsIndex | None
    device: SupportsIndex | None
    max_memory: SupportsIndex | None
    history_memory: SupportsIndex
    rule_folders: PathName | Iterable[PathName] | None
    marks: bool


def hardware(backend: str, threads: SupportsIndex | None, device: SupportsIndex | None) -> tuple[int, int, int | None]:
    return (check.choice(backend, "backend", BACKENDS),
            0 if threads is None else check.whole(threads, "threads", 0, check.INT32),
            None if device is None else check.whole(device, "device", 0, check.INT32))


def loader(rule: PathName | None, grid: str | None, options: Options) -> _core.Loader:
    for name in options:
        if name not in Options.__annotations__:
            known = ", ".join(Options.__annotations__)
            raise BadTypeError(f"there is no option {name!r}; there are rule, grid, {known}")
    max_memory = options.get("max_memory")
    return _core.Loader(
        b"" if rule is None else check.name_or_path(rule, "rule"),
        b"" if grid is None else check.text(grid, "grid"),
        *hardware(options.get("backend", "auto"), options.get("threads"), options.get("device")),
        0 if max_memory is None else check.whole(max_memory, "max_memory", 0, check.INT64),
        check.whole(options.get("history_memory", 64 << 20), "history_memory", 0, check.INT64),
        check.folders(options.get("rule_folders")),
        bool(options.get("marks", False)))


def lasting(options: Options) -> Options:
    """Those that still matter once the board is made, since a checkpoint holds its rule."""
    kept = options.copy()
    kept.pop("rule_folders", None)
    return kept
