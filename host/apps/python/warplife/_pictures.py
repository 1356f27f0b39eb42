"""Pictures and animations, which show themselves in a notebook."""

import base64
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import SupportsIndex

from . import _arguments as check
from . import _core
from ._arguments import PathName, Region
from ._errors import BadInputError, FailedError

Size = Iterable[SupportsIndex]


def paint_options(size: Size | None, region: Region | None, theme: str | None) -> _core.PaintOptions:
    width = height = 0
    if size is not None:
        width, height = (check.within_limit(side, "a side of the picture", 1, check.INT32)
                         for side in check.items(size, "size", ("width", "height")))
    return _core.PaintOptions(width, height, check.box(region), b"" if theme is None else check.text(theme, "theme"))


def _write(path: PathName, ending: str, data: bytes) -> None:
    if Path(path).suffix.lower() != ending:
        raise BadInputError(f"{path}: the name must end in {ending}")
    try:
        Path(path).write_bytes(data)
    except OSError as error:
        raise FailedError(error.errno, error.strerror, error.filename) from None


@dataclass(frozen=True, repr=False)
class Picture:
    """One generation. `png` is the bytes of a PNG file."""

    png: bytes

    def save(self, path: PathName) -> None:
        """Writes a .png file."""
        _write(path, ".png", self.png)

    def _repr_png_(self) -> bytes:
        return self.png

    def __repr__(self) -> str:
        return f"<warplife.Picture: a PNG of {len(self.png):,} bytes>"


@dataclass(frozen=True, repr=False)
class Animation:
    """A run. `gif` is the bytes of a looping GIF file."""

    gif: bytes

    def save(self, path: PathName) -> None:
        """Writes a .gif file."""
        _write(path, ".gif", self.gif)

    def _repr_html_(self) -> str:
        # Not every notebook shows the type image/gif, but all show HTML.
        return f'<img alt="An animation of a run" src="data:image/gif;base64,{base64.b64encode(self.gif).decode()}">'

    def __repr__(self) -> str:
        return f"<warplife.Animation: a GIF of {len(self.gif):,} bytes>"
