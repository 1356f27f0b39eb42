"""Starts a program that serves, for the tests and the benchmarks. WARPLIFE_BIN names the folder of the programs."""

import os
import re
import shutil
import signal
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

PATIENCE = 120.0  # Seconds. Only a failure takes so long.
ADDRESS = re.compile(r"http://\S+/\?token=\w+")

# As in tests/engines/cluster/jobs_test.cpp, which says why.
MPI_ENVIRONMENT = ["OMPI_ALLOW_RUN_AS_ROOT=1", "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1", "HWLOC_COMPONENTS=-gl",
                   "ASAN_OPTIONS=detect_leaks=0"]
MPIRUN = ("mpirun --quiet --oversubscribe --bind-to none --timeout 300 --mca pml ob1 --mca btl self,vader "
          "--mca btl_vader_single_copy_mechanism none --mca mpi_yield_when_idle 1 "
          "--mca odls_base_sigkill_timeout 0").split()


def program(name: str = "warplife") -> Path:
    return Path(os.environ["WARPLIFE_BIN"]) / name


def launcher(ranks: int) -> list[str]:
    """What starts warplife, or warplife-mpi on so many `ranks`."""
    if ranks == 0:
        return [str(program())]
    return ["env", *MPI_ENVIRONMENT, *MPIRUN, "-n", str(ranks), str(program("warplife-mpi"))]


def has_mpi() -> bool:
    return program("warplife-mpi").exists() and shutil.which("mpirun") is not None


def token_of(address: str) -> str:
    return parse_qs(urlsplit(address).query)["token"][0]


def socket_of(address: str) -> str:
    """The WebSocket that goes with a printed address."""
    return address.replace("http://", "ws://").replace("/?", "/ws?")


@dataclass
class Served:
    process: subprocess.Popen[bytes]
    folder: Path  # Holds what the program has printed.

    @property
    def output(self) -> str:
        return (self.folder / "output").read_text()

    @property
    def errors(self) -> str:
        return (self.folder / "errors").read_text()

    @property
    def address(self) -> str:
        return str(ADDRESS.findall(self.errors)[0])

    @property
    def watch_address(self) -> str:
        """A job or a search has only one address."""
        return str(ADDRESS.findall(self.errors)[-1])

    @property
    def port(self) -> int:
        return urlsplit(self.address).port or 80

    def wait(self) -> int:
        return self.process.wait(PATIENCE)

    def stop(self, number: int = signal.SIGTERM) -> int:
        """Gives the exit status."""
        self.process.send_signal(number)
        return self.wait()


@contextmanager
def served(*arguments: str, ranks: int = 0, cwd: Path | None = None) -> Iterator[Served]:
    """Runs `warplife ARGUMENTS`, or warplife-mpi on so many `ranks`, on any free port unless they name one.

        with served("serve", "acorn", "--paused") as server:
            browser.get(server.address)
    """
    command = launcher(ranks)
    command += arguments if "--port" in arguments else [*arguments, "--port", "0"]
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        environment = {**os.environ, "TMPDIR": scratch}
        with (folder / "output").open("wb") as output, (folder / "errors").open("wb") as errors:
            process = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=output, stderr=errors, cwd=cwd,
                                       env=environment)
        server = Served(process, folder)
        try:
            deadline = time.monotonic() + PATIENCE
            while True:
                ended = process.poll() is not None
                if "ssh -L" in server.errors:  # It follows the addresses.
                    break
                if ended or time.monotonic() > deadline:
                    raise RuntimeError(f"{' '.join(command)} printed no address, but:\n{server.errors}")
                time.sleep(0.005)
            yield server
        finally:
            try:
                server.stop()
            finally:
                process.kill()
                process.wait()
