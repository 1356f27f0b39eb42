"""Checks of single arguments, which turn them into what the extension takes."""

import operator
import os
from collections.abc import Iterable, Sequence
from typing import Any, SupportsIndex

import numpy as np

from ._errors import BadInputError, BadTypeError, PastLimitError
from ._results import Box, number_text

PathName = str | os.PathLike[str]
Region = Iterable[SupportsIndex]

INT32 = 2**31 - 1
INT64 = 2**63 - 1
UINT64 = 2**64 - 1


def whole(value: SupportsIndex, name: str, low: int | None = None, high: int | None = None) -> int:
    try:
        number = operator.index(value)
    except TypeError:
        raise BadTypeError(f"{name} must be an integer, not {type(value).__name__}") from None
    if low is not None and number < low:
        raise BadInputError(f"{name} must be {low} or more, not {number_text(number)}")
    if high is not None and number > high:
        raise BadInputError(f"{name} must be {high} or less, not {number_text(number)}")
    return number


def within_limit(value: SupportsIndex, name: str, low: int, limit: int) -> int:
    """For a number that is valid however large it is. The library's own limit is lower, and it names that."""
    number = whole(value, name, low)
    if number > limit:
        raise PastLimitError(f"{name} is {number_text(number)}, which is far past the limit")
    return number


def coordinate(value: SupportsIndex, name: str) -> int:
    number = whole(value, name)
    if abs(number) > INT64:
        raise PastLimitError(f"{name} is {number_text(number)}, which is past the limit of 2^60 for single cells")
    return number


def cell_state(value: SupportsIndex | np.bool_) -> int:
    return whole(int(value) if isinstance(value, np.bool_) else value, "a state", 0, 255)


def choice(value: str, name: str, choices: Sequence[str]) -> int:
    if value not in choices:
        raise BadInputError(f"{name} must be one of {', '.join(map(repr, choices))}, not {value!r}")
    return choices.index(value)


def text(value: str, name: str) -> bytes:
    if not isinstance(value, str):
        raise BadTypeError(f"{name} must be a string, not {type(value).__name__}")
    return path(value, name)


def path(value: PathName, name: str) -> bytes:
    try:
        encoded = os.fsencode(value)
    except TypeError:
        raise BadTypeError(f"{name} must be a string or a path, not {type(value).__name__}") from None
    if b"\0" in encoded:
        raise BadInputError(f"{name} has a null character")
    return encoded


def name_or_path(value: PathName, name: str) -> bytes:
    """A path object always means a file, even if it is spelt as a name that the library knows."""
    encoded = path(value, name)
    return b"./" + encoded if isinstance(value, os.PathLike) and b"/" not in encoded else encoded


def folders(value: PathName | Iterable[PathName] | None) -> list[bytes]:
    if value is None:
        return []
    several = value if isinstance(value, Iterable) and not isinstance(value, (str, bytes)) else [value]
    return [path(folder, "a rule folder") for folder in several]


def items(value: Iterable[Any], name: str, parts: Sequence[str]) -> tuple[int, ...]:
    found = tuple(value) if isinstance(value, Iterable) else ()
    if len(found) != len(parts):
        raise BadInputError(f"{name} must be ({', '.join(parts)})")
    return tuple(whole(item, f"the {part} of {name}") for item, part in zip(found, parts))


def box(region: Region | None) -> Box | None:
    return None if region is None else Box(*items(region, "a region", Box._fields))
