"""What the package raises, and what it warns of."""

import re

_FLAG = re.compile(r"(?<![^ ])--(backend|device|grid|marks|max-memory|rule-dir|rule)\b(?: (auto|cpu|hashlife)\b)?")
_KEYWORDS = {"marks": "marks=True", "max-memory": "max_memory", "rule-dir": "rule_folders"}


class Error(Exception):
    """The base of warplife's own exceptions. A simulation that has raised one is still at a whole generation."""


class BadInputError(Error, ValueError):
    """A file, a rule, an array or another argument is not valid."""


class BadTypeError(BadInputError, TypeError):
    """An argument has the wrong type, such as a float where a whole number belongs."""


class MissingFileError(BadInputError, FileNotFoundError):
    """There is no such file, and no such built-in pattern."""


class PastLimitError(Error, MemoryError):
    """The work is too large for memory or for a stated limit, or the named back end is not available."""


class FailedError(Error, OSError):
    """A write or a device has failed."""


class BusyError(Error, RuntimeError):
    """A progress callback or a signal handler has tried to change a simulation that is running."""


class PatternWarning(UserWarning):
    """A file has an oddity, or a format cannot keep all of a pattern."""


def in_python_terms(message: str) -> str:
    """The library shares its messages with the command line, so its advice names flags and commands."""
    def keyword(flag: re.Match[str]) -> str:
        name, value = flag.groups()
        return f'`{name}="{value}"`' if value else f"`{_KEYWORDS.get(name, name)}`"

    return _FLAG.sub(keyword, message).replace("`warplife patterns`", "`warplife.builtin_patterns()`")


def exception(class_name: str, message: str) -> Error:
    """The extension raises what this makes."""
    kind: type[Error] = globals()[class_name]
    return kind(in_python_terms(message))
