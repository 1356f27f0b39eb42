"""Turns whatever NumPy can read into the arrays that the extension takes, without changing a value."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._errors import BadInputError, BadTypeError, PastLimitError
from ._results import number_text

States = NDArray[np.uint8]

# A tile stays in the cache while it is checked and narrowed.
_TILE_CELLS = 1 << 16


def _integer_array(values: ArrayLike, name: str) -> NDArray[Any]:
    """The type is boolean or an integer one, unless there are no items or they are Python's own integers."""
    if type(values) is not np.ndarray and isinstance(values, np.ma.MaskedArray) and np.any(values.mask):
        raise BadInputError(f"some of the {name} are masked; choose their value with `filled`")
    try:
        array = np.asarray(values)
    except ValueError as error:
        raise BadInputError(f"the {name} are not an array, whose rows all have one length: {error}") from None
    if array.size == 0 or array.dtype.kind in "biu":
        return array
    if array.dtype.kind != "O":
        advice = "; convert them with a comparison such as `> 0.5`, or with `astype`" if array.dtype.kind == "f" else ""
        raise BadTypeError(f"the {name} must be integers or booleans, not {array.dtype.name}{advice}")
    for item in array.flat:
        if not isinstance(item, (int, np.integer, np.bool_)):
            raise BadTypeError(f"the {name} must be integers or booleans, not {type(item).__name__}")
    return array


def _check_bytes(states: NDArray[Any]) -> None:
    if states.dtype.kind == "b" or states.dtype == np.uint8 or states.size == 0:
        return
    if states.dtype.kind != "O" and 0 <= int(np.bitwise_or.reduce(states, axis=None)) <= 255:
        return
    for state in (int(states.min()), int(states.max())):
        if not 0 <= state <= 255:
            raise BadInputError(f"no rule has a state {number_text(state)}; states are from 0 to 255 at most")


def state_array(cells: ArrayLike) -> States:
    """In C or Fortran order. An array of bytes that is so already is not copied."""
    array = _integer_array(cells, "cells")
    if array.ndim != 2:
        raise BadInputError(f"the cells must have two dimensions, as in cells[y, x], but their shape is {array.shape}")
    if array.size == 0:
        return np.zeros(array.shape, np.uint8)
    by_columns = abs(array.strides[0]) < abs(array.strides[1])
    return _rows_of_states(array.T).T if by_columns else _rows_of_states(array)


def _rows_of_states(array: NDArray[Any]) -> States:
    height, width = array.shape
    if array.flags.c_contiguous and array.dtype.itemsize == 1:
        as_bytes = array.view(np.uint8)
        # True may be any byte but 0, and is 255 in Pillow's arrays.
        if array.dtype.kind == "u" or as_bytes.max() <= (1 if array.dtype.kind == "b" else 127):
            return as_bytes

    _core.array_size((0, 0, width, height))
    states = np.empty((height, width), np.uint8)
    columns = min(width, _TILE_CELLS)
    rows = _TILE_CELLS // columns
    for top in range(0, height, rows):
        for left in range(0, width, columns):
            part = np.s_[top:top + rows, left:left + columns]
            _check_bytes(array[part])
            states[part] = array[part]
    return states


def cell_rows(cells: ArrayLike, state: int | None) -> NDArray[np.int64]:
    """A row of x, y and state for each cell. `state` is for those that have none; None is 1."""
    array = _integer_array(cells, "cells")
    if array.shape in ((0,), (0, 2), (0, 3)):
        return np.zeros((0, 3), np.int64)
    if array.ndim != 2 or array.shape[1] not in (2, 3):
        raise BadInputError(f"the cells must be rows of (x, y) or (x, y, state), but their shape is {array.shape}")
    if array.shape[1] == 3 and state is not None:
        raise BadInputError("the cells have states of their own, so `state` has no meaning")
    _core.array_size((0, 0, 2 * 3 * 8, len(array)))  # These rows, and the library's copy.
    _check_bytes(array[:, 2:])
    for extreme in (int(array.min()), int(array.max())):
        if abs(extreme) >= 2**63:
            raise PastLimitError(f"a cell at {number_text(extreme)} is past the limit of 2^60 for single cells")
    rows = np.full((len(array), 3), 1 if state is None else state, np.int64)
    rows[:, :array.shape[1]] = array
    return rows


def count_array(counts: list[int]) -> NDArray[Any]:
    """Of int64, unless a count is too large for that."""
    return np.array(counts, np.int64 if max(counts, default=0) < 2**63 else object)
