"""Tests the wheel, and what `pip install` says on a machine that lacks packages."""

import os
import re
import subprocess
import sys
from pathlib import Path

import numpy

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ["WARPLIFE_BUILD"])

AGAINST_NUMPY = """
import numpy as np
import warplife

cells = np.random.default_rng(1).integers(0, 2, (70, 130), dtype=np.uint8)
life = warplife.Simulation.from_array(cells, rule="B3/S23", grid="torus")
life.advance(50)
for _ in range(50):
    total = sum(np.roll(cells, (y, x), (0, 1)) for y in (-1, 0, 1) for x in (-1, 0, 1))
    cells = ((total == 3) | ((total == 4) & (cells == 1))).astype(np.uint8)
assert cells.any() and np.array_equal(life.to_array(), cells)
print(open("/proc/self/maps").read())
"""


def test_the_wheel_agrees_with_numpy_and_brings_its_own_libraries(tmp_path):
    subprocess.run([ROOT / "scripts/wheel", BUILD, tmp_path], check=True)
    [wheel] = tmp_path.glob("warplife-*manylinux*.whl")
    clean = tmp_path / "clean"
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", clean], check=True)
    environment = {"PATH": "/nowhere", "HOME": str(tmp_path)}
    subprocess.run([sys.executable, "-m", "pip", "--python", clean / "bin/python", "install", "--no-index", "--no-deps",
                    wheel], env=environment, check=True)
    [packages] = clean.glob("lib/*/site-packages")
    for folder in Path(numpy.__file__).parents[1].glob("numpy*"):
        (packages / folder.name).symlink_to(folder)

    maps = subprocess.check_output([clean / "bin/python", "-c", AGAINST_NUMPY], env=environment, cwd=clean, text=True)

    loaded = {Path(line.split(maxsplit=5)[5]) for line in maps.splitlines() if ".so" in line}
    for name in ("libwarplife", "libgmp", "libtbb", "libfmt", "libpng", "libgif", "libzip", "libzstd"):
        copies = [path for path in loaded if path.name.startswith(name)]
        assert copies and all(path.is_relative_to(packages) for path in copies), name
    assert (packages / "warplife/py.typed").exists()


def test_the_module_gets_no_debian_package():
    [components] = re.findall(r'set\(CPACK_COMPONENTS_ALL "(.*)"\)', (BUILD / "CPackConfig.cmake").read_text())
    assert set(components.split(";")) - {"mpi"} == {"main"}


def test_every_missing_package_is_named_at_once(tmp_path):
    result = subprocess.run(["cmake", "-S", ROOT, "-B", tmp_path, "-G", "Ninja", "-DWARPLIFE_PROGRAMS=OFF",
                             "-DCMAKE_DISABLE_FIND_PACKAGE_TBB=ON"], capture_output=True, text=True,
                            env=os.environ | {"PKG_CONFIG_LIBDIR": str(tmp_path), "PKG_CONFIG_PATH": ""})
    assert result.returncode != 0
    assert "apt-get install libtbb-dev libgmp-dev libhwy-dev libmd-dev libzip-dev libzstd-dev\n" in result.stderr
