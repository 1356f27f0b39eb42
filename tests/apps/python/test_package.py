"""The package as it is installed, and as a type checker sees it."""

import ast
import inspect
import os
import re
import subprocess
import sys
from pathlib import Path

from nanobind.stubgen import StubGen

import warplife


def test_the_installed_folder_stands_alone(tmp_path):
    subprocess.run([os.environ["WARPLIFE_CMAKE"], "--install", os.environ["WARPLIFE_BUILD"], "--component", "python",
                    "--prefix", tmp_path / "staged"], check=True)
    moved = (tmp_path / "staged").rename(tmp_path / "moved")
    assert [path.name for path in moved.iterdir()] == ["warplife"]
    assert not any(path.is_symlink() for path in moved.rglob("*"))
    assert (moved / "warplife/py.typed").exists() and (moved / "warplife/_core.pyi").exists()
    script = """if True:
        import warplife
        print(warplife.Simulation.open("glider").population)
        print(*{line.split()[-1] for line in open("/proc/self/maps") if "libwarplife" in line})
        """
    output = subprocess.run([sys.executable, "-c", script], env=os.environ | {"PYTHONPATH": str(moved)}, check=True,
                            capture_output=True, text=True).stdout
    population, library = output.split()
    assert population == "5" and library.startswith(f"{moved}/warplife/libwarplife.so")


def test_the_stub_has_the_members_of_the_extension(tmp_path):
    (tmp_path / "mypy.ini").write_text(f"[mypy]\nmypy_path = {os.path.dirname(warplife.__path__[0])}\n")
    # stubtest takes nanobind's functions for other objects, and wants its metaclass to be named.
    (tmp_path / "allowed").write_text("".join(f"warplife._core.{name}\n" for name in [
        "array_size", "builtin_patterns", "search", "take_warnings", "version", "Loader", "PaintOptions", "Simulation",
        "Simulation.__init__"]))
    checked = subprocess.run([sys.executable, "-m", "mypy.stubtest", "--mypy-config-file", "mypy.ini", "--allowlist",
                              "allowed", "warplife._core"], cwd=tmp_path, capture_output=True, text=True)
    assert checked.returncode == 0, checked.stdout + checked.stderr


def signatures(stub):
    """The types of each function's parameters and result. Those that nanobind spells in its own way are "?"."""
    def plain(annotation):
        text = ast.unparse(annotation)
        return text if re.fullmatch(r"(int|float|bool|str|bytes|None|\W)+", text) else "?"

    tree = ast.parse(stub)
    scopes = [("", tree), *((node.name, node) for node in tree.body if isinstance(node, ast.ClassDef))]
    return {(name, node.name): [plain(each.annotation) for each in node.args.posonlyargs + node.args.args
                                if each.annotation] + [plain(node.returns)]
            for name, scope in scopes for node in scope.body if isinstance(node, ast.FunctionDef)}


def test_the_stub_has_the_signatures_of_the_extension():
    """stubtest cannot read them, but nanobind can."""
    generator = StubGen(warplife._core, quiet=True)
    generator.put(warplife._core)
    written = signatures(Path(warplife.__file__).with_name("_core.pyi").read_text())
    assert written == signatures(generator.get())
    assert written["Loader", "soup"] == ["int", "int", "float", "int", "?"]


def test_everything_public_has_a_docstring():
    public = {name: getattr(warplife, name) for name in warplife.__all__}
    for owner in (warplife.Simulation, warplife.Picture, warplife.Animation):
        public |= {name: getattr(owner, name) for name in vars(owner) if not name.startswith("_")}
    assert [name for name, member in public.items() if not inspect.getdoc(member)] == []
