"""The class Simulation."""

from __future__ import annotations

import copy
import numbers
import os
import warnings
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any, Literal, SupportsIndex, get_args

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from . import _arguments as check
from . import _core
from ._arguments import PathName, Region
from ._arrays import States, cell_rows, count_array, state_array
from ._errors import BadInputError, BadTypeError, MissingFileError, PastLimitError, PatternWarning, in_python_terms
from ._options import BACKENDS, BackendName, Options, lasting, loader
from ._pictures import Animation, Picture, Size, paint_options
from ._progress import Progress, reporting
from ._results import (Box, Census, Identity, IdentityKind, ObjectCensus, Outcome, Settling, StateStyle,
                       number_text)

if TYPE_CHECKING:
    from typing_extensions import Self, Unpack

Orientation = Literal["unchanged", "clockwise", "half_turn", "anticlockwise", "flip_left_right", "flip_top_bottom",
                      "transpose", "anti_transpose"]

# Each is in the order of the header's enum.
_ORIENTATIONS: tuple[Orientation, ...] = get_args(Orientation)
_IDENTITY_KINDS: tuple[IdentityKind, ...] = get_args(IdentityKind)
_OUTCOMES: tuple[Outcome, ...] = get_args(Outcome)

# The library counts cells within its passes for steps up to this, but cannot then be interrupted within a step.
_LONGEST_COUNTED_STEP = 15
_PICKLE_VERSION = 1
# A notebook's picture of anything larger would fill the page, and swell the file.
_NOTEBOOK_SIZE = (640, 480)
_MOST_CELLS_ACROSS_AT_FULL_SIZE = 26


def _census(counted: _core._Census) -> Census:
    generation, population, box = counted
    return Census(generation, population, None if box is None else Box(*box))


def _object_census(found: _core._ObjectCensus) -> ObjectCensus:
    outcome, generation, or_before, objects, clusters, population = found
    return ObjectCensus(_OUTCOMES[outcome], generation, or_before, {code: count for code, _, count in objects},
                        {code: name for code, name, _ in objects if name}, clusters, population)


class Simulation:
    """A board and its past.

    `Simulation()` is an empty board. `open`, `parse`, `soup`, `from_soup_id` and `from_array` start with cells. x grows
    to the right and y downward, and a bounded grid is centred on the origin.

    Threads may share a simulation, and take turns. Calls that take `progress` stop on Ctrl+C, at a whole generation.
    `progress=True` shows a line on standard error. A function is given the generation reached, about ten times a second
    and at the end; it may read the simulation, and may raise an exception to stop the call.

    Args:
        rule: As in "B36/S23" or "WireWorld", or the path of a rule file. By default the pattern's, else B3/S23.
        grid: As in "infinite", "torus:64x48" or "plane:64x48". With no size it takes that of the soup or the array. By
            default the rule's, else the pattern's, else the infinite plane.
        options: backend, threads, device, max_memory, history_memory, rule_folders and marks. See `Options`.
    """

    _board: _core.Simulation
    _options: Options

    def __init__(self, rule: PathName | None = None, grid: str | None = None, **options: Unpack[Options]) -> None:
        self._load(_core.Loader.empty, rule, grid, options)

    def _load(self, make: Callable[[_core.Loader], _core.Simulation], rule: PathName | None, grid: str | None,
              options: Options) -> Self:
        try:
            self._board = make(loader(rule, grid, options))
        finally:
            oddities = _core.take_warnings()
        self._options = lasting(options)
        for oddity in oddities:
            warnings.warn(in_python_terms(oddity), PatternWarning, stacklevel=3)
        return self

    @classmethod
    def open(cls, pattern: PathName, rule: PathName | None = None, grid: str | None = None,
             **options: Unpack[Options]) -> Self:
        """From a file, a checkpoint, the name of a built-in pattern, or an apgcode. A path object is always a file."""
        name = check.name_or_path(pattern, "pattern")
        try:
            return cls.__new__(cls)._load(lambda source: source.open(name), rule, grid, options)
        except BadInputError as error:
            if "no such file" in str(error).lower() and not os.path.exists(name):
                raise MissingFileError(str(error)) from None
            raise

    @classmethod
    def parse(cls, text: str | bytes, rule: PathName | None = None, grid: str | None = None,
              **options: Unpack[Options]) -> Self:
        """From what a pattern file could hold, such as "bo$2bo$3o!" or the bytes of a checkpoint."""
        if not isinstance(text, (str, bytes, bytearray, memoryview)):
            raise BadTypeError(f"text must be a string or bytes, not {type(text).__name__}; `open` reads a file")
        data = text.encode(errors="surrogateescape") if isinstance(text, str) else bytes(text)
        return cls.__new__(cls)._load(lambda source: source.parse(data), rule, grid, options)

    @classmethod
    def soup(cls, width: SupportsIndex, height: SupportsIndex | None = None, density: float = 0.5,
             seed: SupportsIndex = 1, rule: PathName | None = None, grid: str | None = None,
             **options: Unpack[Options]) -> Self:
        """From random cells, centred on the origin. With no `height` they are a square.

        A seed gives the same cells on every back end and in every release, and as `warplife run --soup` does.
        """
        if not isinstance(density, numbers.Real):
            raise BadTypeError(f"density must be a number, not {type(density).__name__}")
        recipe = (check.whole(width, "width", 1, 2**60),
                  check.whole(width if height is None else height, "height", 1, 2**60),
                  float(density), check.whole(seed, "seed", 0, check.UINT64))
        return cls.__new__(cls)._load(lambda source: source.soup(*recipe), rule, grid, options)

    @classmethod
    def from_soup_id(cls, soup_id: str, symmetry: str = "C1", rule: PathName | None = None, grid: str | None = None,
                     **options: Unpack[Options]) -> Self:
        """From a soup of apgsearch, or of `search`."""
        names = check.text(soup_id, "soup_id"), check.text(symmetry, "symmetry")
        return cls.__new__(cls)._load(lambda source: source.from_soup_id(*names), rule, grid, options)

    @classmethod
    def from_array(cls, cells: ArrayLike, rule: PathName | None = None, grid: str | None = None,
                   **options: Unpack[Options]) -> Self:
        """From the states `cells[y, x]`, of any integer or boolean type. They are copied.

        They are centred on the origin, so `cells[0, 0]` is at (-(width // 2), -(height // 2)). The grids "torus" and
        "plane" take the array's size.
        """
        states = state_array(cells)
        return cls.__new__(cls)._load(lambda source: source.from_states(states) if states.size else source.empty(),
                                      rule, grid, options)

    # What it is now.

    @property
    def generation(self) -> int:
        """The number of the present generation."""
        return self._board.generation()

    @property
    def population(self) -> int:
        """How many cells are in any state but 0."""
        return self._board.census()[1]

    @property
    def bounding_box(self) -> Box | None:
        """The smallest box around the live cells, or None if there are none."""
        return self.census().bounding_box

    @property
    def extent(self) -> Box:
        """What `to_array` covers: a bounded grid whole, or else the bounding box, which may have no size."""
        return Box(*self._board.extent())

    @property
    def rule(self) -> str:
        """The rule's canonical name, with the grid's suffix, as in "B3/S23:T64,64"."""
        return self._board.rule()

    @property
    def states(self) -> int:
        """How many states the rule has, from 2 to 256."""
        return self._board.states()

    @property
    def state_counts(self) -> list[int]:
        """How many cells are in each state. Entry 0 is always 0, since empty space is not counted."""
        return self._board.state_counts()

    @property
    def state_styles(self) -> list[StateStyle]:
        """The name and colour that the rule gives each state."""
        return [StateStyle(*style) for style in self._board.state_styles()]

    @property
    def backend(self) -> BackendName:
        """What holds the board now; never "auto"."""
        return BACKENDS[self._board.backend()]

    @property
    def name(self) -> str:
        """The pattern's name, from its file. It may be empty."""
        return self._board.name()

    @property
    def digest(self) -> int:
        """64 bits that depend only on which cells live, where and in what state. `--json` shows them in hexadecimal."""
        return self._board.digest()

    def census(self) -> Census:
        """The generation, population and bounding box, all of one moment."""
        return _census(self._board.census())

    # Cells. These reach 2^60 from the origin. An edit in the past discards the history after it.

    def get(self, x: SupportsIndex, y: SupportsIndex) -> int:
        """The state of a cell. It is 0 outside a bounded grid."""
        return self._board.get_state(check.coordinate(x, "x"), check.coordinate(y, "y"))

    def set(self, x: SupportsIndex, y: SupportsIndex, state: SupportsIndex | np.bool_ = 1) -> None:
        """Gives a cell a state. `set_cells` and `set_array` are far faster for many."""
        self._board.set_state(check.coordinate(x, "x"), check.coordinate(y, "y"), check.cell_state(state))

    def to_array(self, region: Region | None = None) -> States:
        """A new uint8 array of the states, indexed `[y, x]`.

        It covers `region`, which is (x, y, width, height), or else `extent`. One that memory cannot hold raises
        PastLimitError before it is made. Under a B0 rule it has the cells that differ from the background, as in Golly.
        """
        return self._board.read_states(check.box(region))

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        if copy is False:
            raise BadInputError("a simulation holds its cells as bits, so an array of them is always a copy")
        return np.asarray(self.to_array(), dtype)

    def set_array(self, cells: ArrayLike, x: SupportsIndex | None = None, y: SupportsIndex | None = None) -> None:
        """Replaces a rectangle, dead cells too, with the states `cells[y, x]`.

        Its top-left cell goes to (x, y). By default it is centred, as in `from_array`. It must lie within the grid.
        """
        states = state_array(cells)
        height, width = states.shape
        left = -(width // 2) if x is None else check.whole(x, "x")
        top = -(height // 2) if y is None else check.whole(y, "y")
        self._board.write_states((left, top, width, height), states)

    def live_cells(self, region: Region | None = None, *, states: bool = False) -> NDArray[np.int64]:
        """An array with a row (x, y) for each live cell, or (x, y, state), in reading order.

        It suits a pattern that is too sparse for `to_array`.
        """
        rows = self._board.live_cells(check.box(region))
        return rows if states else rows[:, :2]

    def set_cells(self, cells: ArrayLike, state: SupportsIndex | np.bool_ | None = None) -> None:
        """Sets many cells, from rows of (x, y, state), or rows of (x, y) that all get `state`, by default 1."""
        self._board.set_cells(cell_rows(cells, None if state is None else check.cell_state(state)))

    def clear(self, region: Region | None = None) -> None:
        """Kills the cells in `region`, which is (x, y, width, height), or else all of them."""
        self._board.clear(check.box(region))

    def place(self, pattern: Simulation, x: SupportsIndex = 0, y: SupportsIndex = 0,
              orientation: Orientation = "unchanged", *, replace: bool = False) -> None:
        """Adds the cells of another simulation, or of this one.

        Args:
            x, y: Where the top-left corner of its bounding box goes, once it is turned.
            orientation: A turn or a flip, as seen on a screen.
            replace: Whether its dead cells, within that box, kill those under them.
        """
        if not isinstance(pattern, Simulation):
            raise BadTypeError(f"pattern must be a Simulation, not {type(pattern).__name__}; "
                               "make one with `open`, `parse` or `from_array`")
        self._board.place(pattern._board, check.coordinate(x, "x"), check.coordinate(y, "y"),
                          check.choice(orientation, "orientation", _ORIENTATIONS), bool(replace))

    # Time.

    def advance(self, generations: SupportsIndex = 1, *, progress: Progress = None) -> None:
        """Goes forward by so many generations, 0 or more. `go_to` goes back."""
        count = check.whole(generations, "generations", 0)
        if progress is None:  # The `with` would add much to the step of a small board.
            self._board.advance(count, None)
            return
        with reporting(progress, "generation", self.generation + count) as report:
            self._board.advance(count, report)

    def go_to(self, generation: SupportsIndex, *, progress: Progress = None) -> None:
        """Goes forward or back, and repeats each edit at its generation. Ctrl+C on the way back changes nothing."""
        target = check.whole(generation, "generation")
        with reporting(progress, "generation", target) as report:
            self._board.go_to(target, report)

    def generations(self, step: SupportsIndex = 1, *, until: SupportsIndex | None = None) -> Iterator[Census]:
        """A generator of the census now and after every `step` generations, up to and including `until` if it is given.

        The simulation is at each generation when that is yielded, so the loop may read or edit it. A loop that reads
        only the censuses is several times faster.
        """
        return self._generations(check.whole(step, "step", 1), None if until is None else check.whole(until, "until"))

    def _generations(self, step: int, until: int | None) -> Iterator[Census]:
        if until is not None and self.generation > until:
            return
        yield self.census()
        while until is None or self.generation + step <= until:
            if step <= _LONGEST_COUNTED_STEP:
                yield _census(self._board.next_census(step))
            else:
                self.advance(step)
                yield self.census()

    def populations(self, steps: SupportsIndex, step: SupportsIndex = 1, *, progress: Progress = None) -> NDArray[Any]:
        """Advances, and returns the population now and after each of `steps` steps of `step` generations.

        The array has `steps + 1` items, of int64, or Python's integers if one is too large for that. After Ctrl+C, the
        KeyboardInterrupt's `partial` holds those that were counted.
        """
        count, length = check.within_limit(steps, "steps", 0, check.INT64), check.whole(step, "step", 1)
        with reporting(progress, "generation", self.generation + count * length) as report:
            try:
                return count_array(self._board.populations(count, length, report))
            except KeyboardInterrupt as interrupt:
                if hasattr(interrupt, "partial"):
                    interrupt.partial = count_array(interrupt.partial)
                raise

    def run_until_stable(self, generations: SupportsIndex | None = None, *,
                         progress: Progress = None) -> Settling | None:
        """Goes to the first generation from which there is only ash and escaping spaceships.

        Returns None if that has not been seen within `generations` more, which is where it then is. With no bound, a
        pattern that grows for ever runs until it is interrupted.
        """
        bound = None if generations is None else check.whole(generations, "generations", 0)
        with reporting(progress, "generation") as report:
            found = self._board.run_until_stable(bound, report)
        return None if found is None else Settling(*found)

    # Analysis. These leave the simulation where it is.

    def identify(self, generations: SupportsIndex = 20_000, *, progress: Progress = None) -> Identity:
        """Says whether it dies, or becomes a still life, an oscillator or a spaceship, within so many generations."""
        bound = check.within_limit(generations, "generations", 0, check.INT64)
        with reporting(progress, "generation") as report:
            found = self._board.identify(bound, report)
        return Identity(_IDENTITY_KINDS[found[0]], *found[1:])

    def objects(self) -> ObjectCensus:
        """Counts the objects on the board as it is. It needs two states, range 1, and a plane or a torus."""
        return _object_census(self._board.objects())

    def final_objects(self, generations: SupportsIndex = 1_000_000, *, progress: Progress = None) -> ObjectCensus:
        """Counts the objects that it leaves when it has settled, within `generations` more."""
        bound = check.whole(generations, "generations", 0)
        with reporting(progress, "generation") as report:
            return _object_census(self._board.final_objects(bound, report))

    # Files and pictures.

    def rle(self) -> str:
        """The text of an RLE file, with the rule, position and generation."""
        return self._board.rle()

    def checkpoint(self) -> bytes:
        """The bytes of a .wlife file, which `parse` reads in this and every later release."""
        return self._board.checkpoint()

    def save(self, path: PathName, *, size: Size | None = None, region: Region | None = None,
             theme: str | None = None, grid_lines: bool = False) -> None:
        """Writes a file, whole or not at all, in the format that its name ends with, such as .rle, .npy or .wlife.

        Ctrl+C abandons it, and leaves any earlier file as it was.

        Args:
            region: (x, y, width, height): the cells that a pattern keeps, an array covers or a picture shows. A
                checkpoint can have none.
            size, theme: For a .png or an .svg, as for `picture`.
            grid_lines: Whether a .png or an .svg has a line around each cell.
        """
        try:
            self._board.save(check.path(path, "path"), paint_options(size, region, theme), bool(grid_lines))
        finally:
            losses = _core.take_warnings()
        for loss in losses:
            warnings.warn(in_python_terms(loss), PatternWarning, stacklevel=2)

    def picture(self, *, size: Size | None = None, region: Region | None = None, theme: str | None = None) -> Picture:
        """A picture to show in a notebook, or to save.

        Args:
            size: (width, height) in pixels. By default what the region needs, up to 1920 x 1080.
            region: (x, y, width, height) in cells. By default all that lives.
            theme: "dark", which is the default, "light", "colour-blind" or "plain".
        """
        return Picture(self._board.png(paint_options(size, region, theme)))

    def paint(self, *, size: Size | None = None, region: Region | None = None,
              theme: str | None = None) -> NDArray[np.uint8]:
        """The pixels of `picture`, as an array of shape (height, width, 3)."""
        return self._board.paint(paint_options(size, region, theme))

    def animate(self, frames: SupportsIndex = 100, step: SupportsIndex = 1, *, milliseconds: SupportsIndex = 50,
                size: Size | None = _NOTEBOOK_SIZE, region: Region | None = None, theme: str | None = None,
                progress: Progress = None) -> Animation:
        """An animation of the coming generations, to show in a notebook or to save. The simulation stays where it is.

        Args:
            frames: From 1 to 10,000. The first shows the present.
            step: The generations from one frame to the next.
            milliseconds: How long each is shown.
            size, region, theme: As for `picture`. By default it shows all that lives in any frame.
        """
        timing = (check.within_limit(frames, "frames", 1, check.INT32), check.whole(step, "step", 1),
                  check.whole(milliseconds, "milliseconds", 1, 600_000))
        with reporting(progress, "generation") as report:
            return Animation(self._board.gif(*timing, paint_options(size, region, theme), report))

    def _repr_png_(self) -> bytes:
        box = self.bounding_box
        small = box is None or max(box.width, box.height) <= _MOST_CELLS_ACROSS_AT_FULL_SIZE
        return self.picture(size=None if small else _NOTEBOOK_SIZE).png

    def __repr__(self) -> str:
        generation, population, _ = self.census()
        name = f" {self.name!r}" if self.name else ""
        return (f"<{type(self).__name__}{name}: {self.rule}, generation {number_text(generation, ',')}, "
                f"population {number_text(population, ',')}>")

    # Copies. Their history begins now.

    def copy(self) -> Self:
        """An independent simulation with the same board and options, whose history begins now."""
        twin = type(self).__new__(type(self))
        vars(twin).update(vars(self), _board=self._board.copy())
        return twin

    def _own_attributes(self) -> dict[str, Any]:
        """Those that a subclass or a user has added."""
        return {name: value for name, value in vars(self).items() if name not in ("_board", "_options")}

    def __copy__(self) -> Self:
        return self.copy()

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        twin = memo[id(self)] = self.copy()
        vars(twin).update(copy.deepcopy(self._own_attributes(), memo))
        return twin

    def __getstate__(self) -> dict[str, Any]:
        return {"version": _PICKLE_VERSION, "checkpoint": self.checkpoint(), "options": self._options,
                "attributes": self._own_attributes()}

    def __setstate__(self, state: dict[str, Any]) -> None:
        if state["version"] > _PICKLE_VERSION:
            raise BadInputError(f"this pickle has version {state['version']}, and needs a newer warplife")

        def parse(source: _core.Loader) -> _core.Simulation:
            return source.parse(state["checkpoint"])

        try:
            self._load(parse, None, None, state["options"])
        except PastLimitError as error:
            # It may come from a machine with other hardware.
            self._load(parse, None, None, {})
            warnings.warn(f"the pickled options give way to the defaults: {error}", PatternWarning, stacklevel=2)
        vars(self).update(state["attributes"])
