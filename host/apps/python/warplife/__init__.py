"""warplife, a fast, exact Game of Life engine.

    >>> import warplife
    >>> life = warplife.Simulation.open("acorn")
    >>> life.advance(5206)
    >>> life.population
    633

`Simulation` is a board and its past, and `search` is the soup search.
"""

from . import _core
from ._errors import (BadInputError, BadTypeError, BusyError, Error, FailedError, MissingFileError, PastLimitError,
                      PatternWarning)
from ._options import Options
from ._pictures import Animation, Picture
from ._results import Box, Census, Identity, ObjectCensus, SearchResult, Settling, StateStyle
from ._search import search
from ._simulation import Simulation

__all__ = ["Animation", "BadInputError", "BadTypeError", "Box", "BusyError", "Census", "Error", "FailedError",
           "Identity", "MissingFileError", "ObjectCensus", "Options", "PastLimitError", "PatternWarning", "Picture",
           "SearchResult", "Settling", "Simulation", "StateStyle", "builtin_patterns", "search"]

__version__: str = _core.version()


def builtin_patterns() -> list[str]:
    """The names that `Simulation.open` knows."""
    return _core.builtin_patterns()


# Pickles and tracebacks then hold the public names, which later releases keep.
for _name in __all__:
    globals()[_name].__module__ = __name__
