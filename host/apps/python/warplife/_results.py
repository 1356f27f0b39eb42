"""The plain values that calls return."""

from dataclasses import dataclass
from decimal import Decimal
from typing import Literal, NamedTuple

IdentityKind = Literal["unknown", "dies", "still_life", "oscillator", "spaceship"]
Outcome = Literal["now", "settled", "growing", "exploded", "unsettled"]


def number_text(number: int, spec: str = "") -> str:
    """Long numbers are rounded, since nobody reads their digits and `str` refuses more than 4,300."""
    return format(number, spec) if abs(number) < 10**100 else f"{Decimal(number):.6e}"


def _record_text(record: object, values: dict[str, object]) -> str:
    texts = (f"{name}={number_text(value) if type(value) is int else repr(value)}" for name, value in values.items())
    return f"{type(record).__name__}({', '.join(texts)})"


class Box(NamedTuple):
    """A rectangle of cells, from its top-left one. x grows to the right and y downward."""

    x: int
    y: int
    width: int
    height: int

    def __repr__(self) -> str:
        return _record_text(self, self._asdict())


class Census(NamedTuple):
    """The size of one generation. `population` counts every state but 0, and `bounding_box` is None if that is 0."""

    generation: int
    population: int
    bounding_box: Box | None

    def __repr__(self) -> str:
        return _record_text(self, self._asdict())


class StateStyle(NamedTuple):
    """How a rule presents a state. `name` may be empty, and the sRGB `colour` is None where the theme decides."""

    name: str
    colour: tuple[int, int, int] | None


class _Record:
    def __repr__(self) -> str:
        return _record_text(self, vars(self))


@dataclass(frozen=True)
class Identity:
    """What a pattern is. `str` gives one line for people.

    Attributes:
        preperiod: The generations before it is periodic or dead. For "unknown", how many were looked at.
        period: 0 for "unknown" and "dies".
        dx, dy: How far it moves in a period.
        min_population, max_population: Over a period.
        apgcode: Empty for "unknown", and where no apgcode can describe it.
        speed: As in "c/4 diagonal". Empty but for a spaceship.
    """

    kind: IdentityKind
    preperiod: int
    period: int
    dx: int
    dy: int
    min_population: int
    max_population: int
    apgcode: str
    speed: str
    description: str

    def __str__(self) -> str:
        return self.description


@dataclass(frozen=True, repr=False)
class Settling(_Record):
    """From `generation` on, a pattern is only oscillating ash, and spaceships that will never meet anything.

    Attributes:
        period: Of what stays, or of the spaceships if nothing does. 1 if everything has died.
        escaping: How many of the live cells belong to spaceships that fly off.
        or_before: It was settled when the wait began, and that was not generation 0.
    """

    generation: int
    period: int
    escaping: int
    or_before: bool


@dataclass(frozen=True, repr=False)
class ObjectCensus(_Record):
    """The objects of a board.

    Attributes:
        outcome: "now" if the board was counted as it is. "settled" if `generation` is the first settled one. "growing"
            if there is a yl or zz_ code, with what had been left behind by `generation`. "exploded" if it spreads as
            chaos, with no objects. "unsettled" if the objects are those at the bound.
        or_before: It may have settled sooner.
        counts: By apgcode, the most common first.
        names: The common names of the objects that have one, by apgcode.
        unidentified_clusters, unidentified_population: What is no still life, oscillator or spaceship.
    """

    outcome: Outcome
    generation: int
    or_before: bool
    counts: dict[str, int]
    names: dict[str, str]
    unidentified_clusters: int
    unidentified_population: int


@dataclass(frozen=True)
class SearchResult:
    """What a soup search found. The id of a soup is `root` and then its number.

    Attributes:
        first, soups: It ran `soups` soups, numbered from `first` with no gap.
        census: How many there were of each object, by apgcode, the most common first.
        samples: The numbers of the first few soups that had it.
        names: The common names of the objects that have one.
        unlisted_objects: How many are of kinds beyond the million that the census holds.
        unsettled_soups: How many soups did not settle. They add nothing to the census.
        unsettled: The numbers of the first few of them.
    """

    root: str
    rule: str
    symmetry: str
    first: int
    soups: int
    seconds: float
    census: dict[str, int]
    samples: dict[str, list[int]]
    names: dict[str, str]
    unlisted_objects: int
    unsettled_soups: int
    unsettled: list[int]
