#!/usr/bin/env python3
"""Draws docs/images/speed.svg from the JSON of `bench/race.py` and of `warplife bench`. Needs matplotlib."""

import argparse
import json
from pathlib import Path
from typing import Any

from matplotlib import pyplot

RACES = {
    "soup": ("Tiles against QuickLife", "#1f77b4"),
    "tiles": ("Tiles against QuickLife", "#1f77b4"),
    "jumps": ("HashLife against Golly's", "#e08214"),
}


def draw_races(axes: Any, results: list[dict[str, Any]]) -> None:
    shown = [result for result in results if result["race"] in RACES]
    for label, colour in dict.fromkeys(RACES.values()):
        rows = [row for row, result in enumerate(shown) if RACES[result["race"]][0] == label]
        bars = axes.barh(rows, [shown[row]["speedup"] for row in rows], color=colour, label=label)
        axes.bar_label(bars, fmt="%.1fx", padding=3)
    axes.set_yticks(range(len(shown)), [result["name"] for result in shown])
    axes.invert_yaxis()
    axes.axvline(1, color="black", linewidth=0.8)
    axes.margins(x=0.4)
    axes.set(title="Times as fast as bgolly, one thread", xlabel="whole process")
    axes.legend(frameon=False, loc="center right")


def draw_sweep(axes: Any, bench: dict[str, Any]) -> None:
    machine = bench["machines"][0]
    results = [result for result in bench["results"] if result["backend"] == machine["backend"]]
    cells = [result["width"] * result["height"] for result in results]
    axes.semilogx(cells, [result["updates_per_second"] / 1e9 for result in results], marker="o", label="measured")
    limit = machine["limit_updates_per_second"] / 1e9
    axes.axhline(limit, color="black", linestyle="--", linewidth=0.8, label="nothing but the circuit's gates")
    threads = f", {machine['simd']}, {machine['threads']} thread(s)" if machine["threads"] else ""
    axes.set_title(f"Soup on a torus{threads}\n{machine['hardware']}")
    axes.set(xlabel="cells", ylabel="billion updates a second")
    axes.set_ylim(0, 1.1 * limit)
    axes.legend(frameon=False, loc="lower right")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("race", type=Path, help="from bench/race.py --json")
    parser.add_argument("bench", type=Path, help="from warplife bench --json")
    parser.add_argument("--output", type=Path, default=Path(__file__).parent.parent / "docs/images/speed.svg")
    args = parser.parse_args()

    pyplot.rcParams.update({"font.size": 9, "axes.spines.top": False, "axes.spines.right": False,
                            "svg.fonttype": "none", "svg.hashsalt": "warplife"})
    figure, (left, right) = pyplot.subplots(1, 2, figsize=(10, 3.8), layout="constrained")
    draw_races(left, json.loads(args.race.read_text()))
    draw_sweep(right, json.loads(args.bench.read_text()))
    figure.savefig(args.output, metadata={"Date": None} if args.output.suffix == ".svg" else None)


if __name__ == "__main__":
    main()
