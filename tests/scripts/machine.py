"""A stand-in machine for the scripts to run on.

The scripts, the loader and pip are real. The driver, the toolkits, CMake, Ninja and the Python tools are stand-ins, and
pip's only source is a folder of stand-in wheels. There is no apt-get on its PATH, so nothing can be installed.
"""

import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

SCRIPTS = Path(__file__).resolve().parents[2] / "scripts"

TOOLS = """as bash cat cc cksum dirname env find flock gcc getconf grep ld ln mkdir mktemp mv nproc paste realpath rm
           sed sync tail touch uname""".split()

# It refuses the host compiler if its version is among $REFUSING.
NVCC = """#!/bin/bash
[[ $1 != --version ]] || { echo "Cuda compilation tools, release VERSION, V0"; exit; }
[[ " $REFUSING " != *" VERSION "* ]] || { echo "error: unsupported GNU version" >&2; exit 1; }
"""

# It records its arguments, and keeps the part of the cache that the scripts read.
CMAKE = """#!/bin/bash
mkdir -p "$2/build"
cd "$2/build"
touch build.ninja
printf '%s\\n' "$@" >arguments
toolkit=$(sed -n 's/^-DCUDAToolkit_ROOT=//p' arguments)
printf '%s\\n' "CUDAToolkit_ROOT:PATH=$toolkit" "CMAKE_CUDA_COMPILER:FILEPATH=${toolkit:+$toolkit/bin/nvcc}" \\
  "WARPLIFE_CUDA_FOUND:INTERNAL=${toolkit:+ON}" >CMakeCache.txt
"""

NINJA = """#!/bin/bash
echo "${@:3}" >targets
mkdir -p bin
ln -sf "$TRUE" bin/warplife
"""


def python_with_pip() -> str | None:
    for python in (sys.executable, "/usr/bin/python3"):
        command = [python, "-c", "import pip"]
        if os.path.exists(python) and subprocess.run(command, capture_output=True, check=False).returncode == 0:
            return python
    return None


def write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.unlink(missing_ok=True)
    path.write_text(text)
    path.chmod(0o755)


class Machine:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.clone = folder / "a clone"
        self.bin = folder / "tools"
        self.wheels = folder / "wheels"
        self.wheels.mkdir()
        shutil.copytree(SCRIPTS, self.clone / "scripts")
        write(self.clone / "CMakePresets.json", "")
        with open(self.clone / "scripts/setup.sh", "a") as setup:
            setup.write(f"installed_toolkits=('{folder}'/cuda-*)\n")
        write(self.clone / "scripts/wheel", "#!/bin/bash\n")
        write(self.clone / ".venv/bin/python", "#!/bin/bash\n")
        shutil.copy(SCRIPTS / "requirements.txt", self.clone / ".venv")
        write(self.bin / "cmake", CMAKE)
        write(self.bin / "ninja", NINJA)
        write(self.bin / "cpack", f"#!/bin/bash\ntouch '{folder}/packed'\n")
        for tool in TOOLS:
            (self.bin / tool).symlink_to(str(shutil.which(tool)))
        self.environment = {
            "PATH": str(self.bin),
            "HOME": str(folder),
            "TRUE": str(shutil.which("true")),
            "LD_LIBRARY_PATH": str(folder),
            "PIP_CONFIG_FILE": os.devnull,
            "PIP_NO_INDEX": "1",
            "PIP_FIND_LINKS": str(self.wheels),
        }

    def install_driver(self, version: int | None) -> None:
        """With None, the library fails as the toolkit's stub does. That hides a real driver."""
        body = f"*version = {version}; return 0;" if version else "return 34;"
        subprocess.run(["cc", "-shared", "-fPIC", "-xc", "-", "-o", self.folder / "libcuda.so.1"], check=True,
                       input=f"int cuDriverGetVersion(int* version) {{ {body} }}", text=True)

    def install_toolkit(self, version: str) -> None:
        write(self.folder / f"cuda-{version}/bin/nvcc", NVCC.replace("VERSION", version))

    def install_python(self, python: str) -> None:
        write(self.bin / "python3", f'#!/bin/bash\nexec "{python}" "$@"\n')

    def publish(self, *versions: str) -> None:
        for version in versions:
            name = f"cuda_toolkit-{version}.1"
            extras = "".join(f"Provides-Extra: {extra}\n" for extra in ("nvcc", "cudart", "cccl", "crt", "nvvm"))
            with zipfile.ZipFile(self.wheels / f"{name}-py3-none-any.whl", "w") as wheel:
                nvcc = zipfile.ZipInfo("nvidia/cu13/bin/nvcc")
                nvcc.external_attr = 0o100755 << 16
                wheel.writestr(nvcc, NVCC.replace("VERSION", version))
                wheel.writestr("nvidia/cu13/lib/libcudart.so.13", "")
                wheel.writestr(f"{name}.dist-info/METADATA",
                               f"Metadata-Version: 2.1\nName: cuda-toolkit\nVersion: {version}.1\n{extras}")
                wheel.writestr(f"{name}.dist-info/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\n")
                wheel.writestr(f"{name}.dist-info/RECORD", "")

    def run(self, script: str = "run", **environment: str) -> subprocess.CompletedProcess[str]:
        """In a process group of its own, which a stand-in can interrupt as a terminal would."""
        command = ["env", "--default-signal=INT", str(self.clone / "scripts" / script), "doctor"]
        return subprocess.run(command, env=self.environment | environment, stdin=subprocess.DEVNULL,
                              capture_output=True, text=True, start_new_session=True, check=False)

    def cmake_arguments(self) -> list[str]:
        return (self.clone / "build/arguments").read_text().splitlines()

    def toolkit(self) -> Path | None:
        """The one that CMake was last told to use."""
        roots = [Path(word.partition("=")[2]) for word in self.cmake_arguments() if "-DCUDAToolkit_ROOT=" in word]
        return roots[-1] if roots else None

    def choice(self) -> str:
        """Such as "fetched 13.0", "installed 12.4" or "none"."""
        toolkit = self.toolkit()
        if not toolkit:
            return "none"
        version = subprocess.check_output([toolkit / "bin/nvcc", "--version"], text=True).split()[-2].rstrip(",")
        return f"{'fetched' if toolkit.is_relative_to(self.clone) else 'installed'} {version}"
