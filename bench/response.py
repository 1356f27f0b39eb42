#!/usr/bin/env python3
"""Times how soon the viewer answers a key, while it runs a large soup flat out. It needs Xvfb and xdotool.

The real program fills a virtual display. Each time is from a key being sent to the first change that it
makes to the pixels of the screen: the edge of the grid moves, the play button changes, or the window goes. Drawing is
by software OpenGL, on the cores that also run the board.
"""

import argparse
import contextlib
import mmap
import os
import statistics
import struct
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

OUTSIDE = bytes.fromhex("2a1d19")  # The dark theme's colour beyond the grid, as blue, green and red.
PATIENCE_SECONDS = 30


class Desk:
    """A virtual display: its pixels, and its keyboard."""

    def __init__(self, stack: contextlib.ExitStack, size: str) -> None:
        self.stack = stack
        self.width, self.height = map(int, size.split("x"))
        self.environment = {name: value for name, value in os.environ.items() if name != "WAYLAND_DISPLAY"}
        folder = stack.enter_context(tempfile.TemporaryDirectory())
        self.environment |= {f"XDG_{kind}_HOME": folder for kind in ("CONFIG", "DATA", "STATE")}
        server = self.start("Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset", "-fbdir", folder,
                            "-screen", "0", f"{size}x24")
        assert server.stdout
        self.environment["DISPLAY"] = f":{int(server.stdout.readline())}"
        with open(Path(folder) / "Xvfb_screen0", "rb") as file:
            self.screen = stack.enter_context(mmap.mmap(file.fileno(), 0, prot=mmap.PROT_READ))
        header = struct.unpack(">25I", self.screen[:100])  # Of the XWD format; the colour map follows it.
        self.first_pixel, self.pitch = header[0] + 12 * header[19], header[12]
        self.keyboard = self.start("xdotool", "-")

    def start(self, *command: str) -> "subprocess.Popen[str]":
        process = subprocess.Popen(command, env=self.environment, stdin=subprocess.PIPE, stdout=subprocess.PIPE,
                                   text=True, bufsize=1)
        self.stack.enter_context(process)
        self.stack.callback(process.terminate)
        return process

    def send(self, command: str) -> None:
        assert self.keyboard.stdin
        self.keyboard.stdin.write(command + "\n")

    def row(self, y: int, left: int, right: int) -> bytes:
        start = self.first_pixel + y * self.pitch
        return self.screen[start + 4 * left:start + 4 * right]

    def left_margin(self) -> int:
        """The pixels to the left of the grid, in a row that no panel covers."""
        return self.row(self.height // 2, 100, self.width // 2).count(OUTSIDE)

    def play_button(self) -> bytes:
        return self.row(self.height - 65, self.width // 2 - 8, self.width // 2 + 8)

    def answer(self, key: str, look: Callable[[], object]) -> float:
        """The milliseconds from `key` until `look` sees a change."""
        before = look()
        start = time.perf_counter()
        self.send(f"key --delay 0 {key}")
        wait_until(lambda: look() != before, f"the viewer did not answer {key}")
        return (time.perf_counter() - start) * 1000


def wait_until(condition: Callable[[], bool], problem: str) -> None:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not condition():
        if time.monotonic() > deadline:
            sys.exit(problem)
        time.sleep(0.001)


def answers(desk: Desk, program: Path, side: int, rounds: int) -> Iterator[tuple[str, float]]:
    """One sitting, from starting the viewer to quitting it."""
    desk.send(f"mousemove {desk.width // 2} {desk.height // 2}")
    viewer = desk.start(str(program), "--soup", f"{side}x{side}", "--grid", "torus", "--ui-scale", "100",
                        "--size", f"{desk.width}x{desk.height}")
    wait_until(lambda: desk.left_margin() > 0, "the viewer did not start")
    time.sleep(1)
    desk.send("key --repeat 12 plus")
    time.sleep(1)
    for _ in range(rounds):
        for name, key, look in [("Zoom", "bracketleft", desk.left_margin), ("Pan", "Left", desk.left_margin),
                                ("Pause", "Return", desk.play_button), ("Run", "Return", desk.play_button),
                                ("Pan", "Right", desk.left_margin), ("Zoom", "bracketright", desk.left_margin)]:
            yield name, desk.answer(key, look)
            time.sleep(1 if name == "Pan" else 0.5)  # For the motion to end.
    yield "Quit", desk.answer("ctrl+q", lambda: desk.left_margin() > 0)
    viewer.wait()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--program", type=Path, default=Path(__file__).parent.parent / "build/bin/warplife-view")
    parser.add_argument("--side", type=int, default=32768, help="of the soup, which fills a torus")
    parser.add_argument("--screen", default="1920x1080", metavar="WxH", help="from 1024x768")
    parser.add_argument("--sittings", type=int, default=3, help="each takes about 15 seconds")
    options = parser.parse_args()
    times: dict[str, list[float]] = {}
    with contextlib.ExitStack() as stack:
        desk = Desk(stack, options.screen)
        for _ in range(options.sittings):
            for name, milliseconds in answers(desk, options.program, options.side, 2):
                times.setdefault(name, []).append(milliseconds)
    print(f"{'':6}{'tries':>6}{'median ms':>11}{'worst ms':>10}")
    for name, taken in times.items():
        print(f"{name:6}{len(taken):6}{statistics.median(taken):11.0f}{max(taken):10.0f}")


if __name__ == "__main__":
    main()
