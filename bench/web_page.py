#!/usr/bin/env python3
"""How many frames a second the page draws at 1920x1080, in headless Chromium without a GPU, and what each costs it.

    .venv/bin/python bench/web_page.py [--seconds N]
"""

import argparse
import os
import sys
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
sys.path.insert(0, str(ROOT / "tests/apps/web"))
os.environ.setdefault("WARPLIFE_BIN", str(ROOT / "build/bin"))

from browser import Page, Screen, chromium  # noqa: E402
from served import served  # noqa: E402

CASES = [
    ("Breeder, 1:2", ["breeder"], 1),
    ("Breeder, 1:1", ["breeder"], 0),
    ("Soup that fills the screen, 1:8", ["--soup", "512x512", "--grid", "torus"], 3),
    ("Soup that fills the screen, 1:1", ["--soup", "2048x2048", "--grid", "torus"], 0),
    ("Soup that fills the screen, 2:1", ["--soup", "4096x4096", "--grid", "torus"], -1),
]

# The page acknowledges once for each repaint that shows something new.
COUNT_FRAMES = """
    window.drawn = 0;
    const send = WebSocket.prototype.send;
    WebSocket.prototype.send = function (message) {
        if (String(message).includes('"ack"')) ++window.drawn;
        send.call(this, message);
    };"""


def reading(page: Page) -> tuple[float, int, float]:
    """The time, the frames drawn, and the CPU time of the page's main thread."""
    metrics = {metric["name"]: metric["value"] for metric in page.devtools("Performance.getMetrics")["metrics"]}
    return time.monotonic(), page.script("return window.drawn"), metrics["ThreadTime"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--seconds", type=float, default=5, help="for each case")
    seconds = parser.parse_args().seconds
    print(f"{'At 60 generations a second':<34}{'Frames a second':>16}{'CPU ms a frame':>16}")
    with chromium() as driver:
        page = Page(driver)
        for name, arguments, zoom in CASES:
            with served("serve", *arguments, "--paused") as server:
                page.open(f"{server.address}#x=0&y=0&zoom={zoom}", Screen(1920, 1080))
                page.script(COUNT_FRAMES)
                page.devtools("Performance.enable")
                page.act("runOrPause")
                before = reading(page)
                time.sleep(seconds)
                elapsed, frames, cpu = (end - start for start, end in zip(before, reading(page)))
                print(f"{name:<34}{frames / elapsed:>16.1f}{1000 * cpu / frames:>16.1f}", flush=True)


if __name__ == "__main__":
    main()
