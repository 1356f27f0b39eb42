#!/usr/bin/env python3
"""Measures the live view over loopback, with the real program and a client that speaks docs/browser-protocol.md.

The client inflates each frame before it acknowledges it, but draws nothing. It shares the machine's cores with the
board. The exit status is 1 if a target is missed. It needs the `websockets` package.
"""

import argparse
import contextlib
import json
import os
import statistics
import subprocess
import sys
import time
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from websockets.exceptions import ConnectionClosed
from websockets.sync.client import ClientConnection, connect

sys.path.append(str(Path(__file__).resolve().parent.parent / "tests/apps/web"))
from served import launcher, served, socket_of  # noqa: E402

WIDTH, HEIGHT = 1920, 1080


class Client:
    """A page with a 1920x1080 screen."""

    def __init__(self, socket: ClientConnection, hello: dict[str, Any]) -> None:
        self.socket = socket
        self.speeds: list[str] = hello["speeds"]
        self.state: dict[str, Any] = {}
        self.last_id = 0
        self.frames = 0  # Those whose samples changed.
        self.bytes = 0

    def read(self) -> None:
        message = self.socket.recv()
        assert isinstance(message, bytes)
        self.bytes += len(message)
        end = 4 + int.from_bytes(message[:4], "little")
        update = json.loads(message[4:end])
        if errors := [notice["text"] for notice in update.get("notices", []) if notice["kind"] == "error"]:
            raise RuntimeError(errors[0])
        if len(message) > end:
            zlib.decompress(message[end:])
            self.frames += 1
        self.state.update(update)
        self.socket.send(json.dumps({"type": "ack", "seq": update["seq"]}))

    def command(self, kind: str, **fields: Any) -> None:
        """Returns when an update shows its effect."""
        self.last_id += 1
        self.socket.send(json.dumps({"type": kind, "id": self.last_id, **fields}))
        while self.state.get("done") != self.last_id:
            self.read()

    def look(self, mode: str, x: int = 0, y: int = 0, zoom: float = 0) -> None:
        self.command("view", serial=self.last_id, mode=mode, x=str(x), y=str(y), zoom=zoom, width=WIDTH, height=HEIGHT)

    def run_at(self, label: str) -> None:
        self.command("speed", notch=self.speeds.index(label))
        self.command("run")

    def watch(self, seconds: float) -> tuple[float, float]:
        """Frames and bytes a second."""
        frames, received, start = self.frames, self.bytes, time.perf_counter()
        while (spent := time.perf_counter() - start) < seconds:
            self.read()
        return (self.frames - frames) / spent, (self.bytes - received) / spent


@contextlib.contextmanager
def client_of(address: str) -> Iterator[Client]:
    with connect(socket_of(address), max_size=None, compression=None, proxy=None, close_timeout=1) as socket:
        yield Client(socket, json.loads(socket.recv()))


@dataclass
class Figure:
    what: str
    value: float
    unit: str
    least: float | None = None
    most: float | None = None

    @property
    def met(self) -> bool:
        return (self.least is None or self.value >= self.least) and (self.most is None or self.value <= self.most)

    def __str__(self) -> str:
        target = f"at least {self.least}" if self.least else f"at most {self.most}" if self.most else ""
        return f"| {self.what} | {self.value:.1f} {self.unit} | {target}{'' if self.met else ': missed'} |"


Report = Callable[[Figure], None]


def measure_breeder(options: argparse.Namespace, report: Report) -> None:
    for speed in ("60 gen/s", "Step 16"):
        with served("serve", "breeder", "--paused") as server:
            with client_of(server.address) as client:
                client.command("go_to", generation="4000")  # It then fills the screen.
                client.look("follow")
                client.run_at(speed)
                frames, received = client.watch(options.seconds)
                report(Figure(f"Breeder at {speed}, {received / 1e6:.1f} MB/s", frames, "frames/s", least=30))


def measure_gun(options: argparse.Namespace, report: Report) -> None:
    with served("serve", "gosper-gun", "--paused") as server:
        with client_of(server.address) as client:
            client.command("go_to", generation="3000")  # Its gliders then reach the edge of the screen.
            client.look("fixed")
            client.run_at("30 gen/s")
            frames, received = client.watch(options.seconds)
            report(Figure(f"Glider gun at 30 gen/s, {frames:.0f} frames/s", received / 1000, "KB/s", most=50))


def measure_pans(options: argparse.Namespace, report: Report) -> None:
    boards = [("breeder at 60 gen/s", ["breeder"], "60 gen/s", 0),
              ("4096x4096 soup, flat out", ["--soup", "4096x4096", "--grid", "torus"], "Flat out", -1)]
    for name, arguments, speed, zoom in boards:
        with served("serve", *arguments, "--paused") as server:
            with client_of(server.address) as client:
                client.look("fixed", zoom=zoom)
                client.run_at(speed)
                times = []
                for pan in range(20):
                    client.watch(options.seconds / 20)
                    start = time.perf_counter()
                    client.look("fixed", x=(pan % 4 * 150) << 20, y=(pan % 3 * 100) << 20, zoom=zoom)
                    times.append(1000 * (time.perf_counter() - start))
                report(Figure(f"Slowest of 20 pans over a {name}; the median is {statistics.median(times):.0f} ms",
                              max(times), "ms", most=100))


def job_rate(output: str) -> float:
    summary = json.loads(output)
    return float(summary["generation"]) / float(summary["seconds"])


def served_job_rate(arguments: list[str], ranks: int, watched: bool) -> float:
    with served(*arguments, "--serve", ranks=ranks) as server:
        if watched:
            with contextlib.suppress(ConnectionClosed):
                with client_of(server.address) as client:
                    client.look("fit")
                    while client.state["playback"]["running"]:
                        client.read()
            if client.frames < 2:
                raise RuntimeError("the job ended before it was seen to move; give more --generations")
        if server.process.wait() != 0:
            raise RuntimeError(server.errors)
        return job_rate(server.output)


def measure_job(options: argparse.Namespace, report: Report) -> None:
    arguments = ["run", "--soup", f"{options.side}x{options.side}", "--grid", "torus", "--generations",
                 str(options.generations), "--json"]
    ratios: dict[bool, list[float]] = {False: [], True: []}
    for _ in range(options.repeats):
        alone = job_rate(subprocess.check_output([*launcher(options.ranks), *arguments], text=True))
        for watched, found in ratios.items():
            found.append(100 * served_job_rate(arguments, options.ranks, watched) / alone)
    for watched, found in ratios.items():
        report(Figure(f"Rate of a {options.side}x{options.side} job with {'one watcher' if watched else 'no watcher'}, "
                      f"from {min(found):.1f}% to {max(found):.1f}%", statistics.median(found), "%",
                      least=85 if watched else 99))


MEASURES = {"breeder": measure_breeder, "gun": measure_gun, "pans": measure_pans, "job": measure_job}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--bin", default="build/bin", help="the folder of the programs")
    parser.add_argument("--only", choices=MEASURES, action="append", help="may be repeated")
    parser.add_argument("--seconds", type=float, default=5, help="for which each board is watched")
    parser.add_argument("--side", type=int, default=32768, help="of the job's torus")
    parser.add_argument("--generations", type=int, default=3000, help="of the job")
    parser.add_argument("--ranks", type=int, default=0, help="run the job under warplife-mpi on so many")
    parser.add_argument("--repeats", type=int, default=5, help="of the job, whose median is shown")
    options = parser.parse_args()
    os.environ["WARPLIFE_BIN"] = options.bin

    figures = []

    def report(figure: Figure) -> None:
        figures.append(figure)
        print(figure, flush=True)

    print("| Measure | Result | Target |\n|---|---|---|")
    for name in options.only or MEASURES:
        MEASURES[name](options, report)
    return 0 if all(figure.met for figure in figures) else 1


if __name__ == "__main__":
    sys.exit(main())
