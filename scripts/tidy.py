"""Runs clang-tidy for scripts/lint.

Much of clang-tidy's time goes on parsing system headers, so the sources are joined into a few large units, across
targets. That is why a name that is local to its file must still be unique in the project.
"""

import argparse
import json
import os
import re
import shlex
import subprocess
import sys
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]

# One unit for all would be slower: performance-unnecessary-value-param searches the whole unit for each parameter that
# it suspects, and CLI11 has hundreds.
UNITS = {"host/apps/cli/program.cpp": "parser", "host/apps/web/transport.cpp": "transport",
         "host/apps/python": "python", "host/apps/library": "engine", "host/apps": "cli", "bench": "cli",
         "viewer": "viewer", "host/services/session": "viewer", "tests": "tests"}

# What several programs define, each in its own way.
ENTRY_POINT = re.compile(r"^\S.* (main|subjects|LLVMFuzzerTestOneInput)\(.*\{", re.MULTILINE)


@dataclass
class Unit:
    sources: list[Path] = field(default_factory=list)
    flags: list[str] = field(default_factory=list)

    def add(self, source: Path, flags: list[str]) -> None:
        if source not in self.sources:
            self.sources.append(source)
        self.flags = list(dict.fromkeys(self.flags + flags))

    def text(self) -> str:
        text = ""
        for number, source in enumerate(self.sources):
            line = f'#include "{source}"\n'
            for name in ENTRY_POINT.findall(source.read_text()):
                line = f"#define {name} {name}_{number}\n{line}#undef {name}\n"
            text += line
        return text


def flags_of(command: str) -> list[str]:
    """Those that bear on what the code means or on warnings, one word each."""
    words = shlex.split(command.replace(" -isystem ", " -isystem").replace(" -include ", " -include"))
    return [word for word in words if word.startswith(("-D", "-I", "-isystem", "-include", "-std=", "-W"))]


def sources_in(compiled: Path) -> list[Path]:
    """CMake itself joins the sources of some targets."""
    if compiled.parent.name != "Unity":
        return [compiled.resolve()]
    return [Path(name).resolve() for name in re.findall(r'^#include "(.*)"$', compiled.read_text(), re.MULTILINE)]


def unit_name(source: Path, flags: list[str]) -> str:
    for flag in flags:
        if flag.startswith("-DWL_SIMD="):
            return flag.removeprefix("-DWL_SIMD=")
    if source.suffix == ".cu":
        return source.stem
    if any(flag.endswith("/tests/engines/emulator/include") for flag in flags):
        return "emulated"
    return next((name for folder, name in UNITS.items() if source.is_relative_to(ROOT / folder)), "engine")


def plan_units(build: Path, wanted: set[Path]) -> dict[str, Unit]:
    entries = json.loads((build / "compile_commands.json").read_text())
    compiled = [(source, flags_of(entry["command"])) for entry in entries for source in sources_in(Path(entry["file"]))]
    units: defaultdict[str, Unit] = defaultdict(Unit)
    for source, flags in compiled:
        if source in wanted:
            units[unit_name(source, flags)].add(source, flags)
    # What only other configurations compile stands in for other code, so it gets a unit of its own.
    for source in wanted.difference(path for path, _ in compiled):
        flags = [flag for path, flags in compiled if path.parent == source.parent for flag in flags]
        units[f"{source.parent.name}_{source.stem}"].add(source, flags)
    return units


def tidy(unit: Unit, path: Path) -> subprocess.CompletedProcess[str]:
    path.write_text(unit.text())
    command = ["clang-tidy-22", f"--config-file={ROOT / '.clang-tidy'}", "--quiet", str(path), "--", *unit.flags]
    return subprocess.run([*command, "-Wno-unknown-warning-option"], capture_output=True, text=True, check=False)


def finds_planted_fault(folder: Path) -> bool:
    """The sources are included files, whose findings show only through .clang-tidy's HeaderFilterRegex."""
    source = folder / "host/fault.cpp"
    source.parent.mkdir(parents=True, exist_ok=True)
    source.write_text("int* planted() { return 0; }\n")
    result = tidy(Unit([source]), folder / "planted.cpp")
    return result.returncode != 0 and "modernize-use-nullptr" in result.stdout


def passes(unit: Unit, path: Path) -> bool:
    result = tidy(unit, path)
    print(f"clang-tidy, {path.stem}: {len(unit.sources)} sources", flush=True)
    if result.returncode != 0:
        print(result.stdout + result.stderr, flush=True)
    return result.returncode == 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="a folder that CMake has configured")
    parser.add_argument("sources", type=Path, nargs="+")
    arguments = parser.parse_args()
    wanted = {source.resolve() for source in arguments.sources}
    folder = arguments.build.resolve() / "units"

    if not finds_planted_fault(folder):
        print(f"clang-tidy missed the fault that was planted in {folder}")
        return 1

    units = plan_units(arguments.build, wanted)
    # The largest first, so that the cores finish together.
    names = sorted(units, key=lambda name: -len(units[name].sources))
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        results = list(pool.map(lambda name: passes(units[name], folder / f"{name}.cpp"), names))
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
