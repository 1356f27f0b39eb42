"""`run --serve` and `search --serve`, on their own and under mpirun."""

import json
import os
import signal
import subprocess
from pathlib import Path
from typing import Any

import pytest
from plain_client import Client, client_of, generation
from served import PATIENCE, Served, has_mpi, program, served
from websockets.exceptions import ConnectionClosedOK

needs_mpi = pytest.mark.skipif(not has_mpi(), reason="warplife-mpi is not built, or there is no mpirun")
ON_ANY_RANKS = pytest.mark.parametrize("ranks", [0, pytest.param(4, marks=needs_mpi)])
FOR_EVER = ["-g", "1e15", "--backend", "cpu", "--threads", "1"]


def unserved(*arguments: str) -> Any:
    return json.loads(subprocess.check_output([program(), *arguments, "--json"], timeout=PATIENCE))


def interrupt(server: Served, ranks: int, client: Client) -> Any:
    """Has `client` read to the end, and gives the summary."""
    pid = server.process.pid
    if ranks:  # mpirun would kill its ranks soon after passing a signal on.
        pid = int(subprocess.check_output(["pgrep", "--parent", str(pid)]).split()[-1])
    os.kill(pid, signal.SIGTERM)
    with pytest.raises(ConnectionClosedOK):
        client.until(lambda _: False)
    assert server.wait() == 128 + signal.SIGTERM
    return json.loads(server.output)


@ON_ANY_RANKS
def test_watching_does_not_change_a_run(ranks: int) -> None:
    board = ["--soup", "256x256", "--grid", "torus", "--seed", "5", "--rule", "B34/S34"]  # It never settles.
    with served("run", *board, *FOR_EVER, "--json", "--serve", ranks=ranks) as server, \
            client_of(server.address) as client:
        assert (client.hello["mode"], client.hello["can_edit"]) == ("job", False)
        client.look(300)
        seen = dict(client.until(lambda state: "frame" in state and generation(state) > 0))
        assert len(client.cells()) == int(seen["status"]["population"])
        assert (seen["board"]["name"], seen["status"]["last"]) == ("Soup 256x256, seed 5", str(10**15))
        assert client.command("stroke", points=[["0", "0"], ["9", "0"]], begin=True)
        assert client.command("pause")
        client.until(lambda state: generation(state) > generation(seen))
        summary = interrupt(server, ranks, client)
    assert generation(client.state) == summary["generation"] and not client.state["playback"]["running"]
    assert [part["rate"] for part in [client.state["status"], *client.state.get("ranks", [])]] == [0] * (1 + ranks)
    assert summary["digest"] == unserved("run", *board, "-g", str(summary["generation"]))["digest"]
    then = unserved("run", *board, "-g", str(generation(seen)))
    assert int(seen["status"]["population"]) == then["population"]
    assert dict(zip(["x", "y", "width", "height"], map(int, seen["status"]["bounds"]))) == then["bounding_box"]


def test_a_client_that_acknowledges_nothing_still_gets_the_end() -> None:
    board = ["--soup", "256x256", "--grid", "torus", "--rule", "B34/S34"]
    with served("run", *board, *FOR_EVER, "--json", "--serve") as server, client_of(server.address) as client:
        client.read()
        client.read()
        server.stop()
        client.read()
        assert generation(client.state) == json.loads(server.output)["generation"]
        assert not client.state["playback"]["running"]


@ON_ANY_RANKS
def test_a_run_that_nobody_watches_ends_as_usual(ranks: int, tmp_path: Path) -> None:
    job = ["run", "--soup", "64x64", "--grid", "torus", "-g", "200", "--every", "50"]
    with served(*job, "--stats", "served.csv", "-o", "served.gif", "--json", "-q", "--serve", ranks=ranks,
                cwd=tmp_path) as server:
        assert server.wait() == 0
        assert server.errors.count("token=") == 1
        assert json.loads(server.output)["digest"] == unserved(*job, "--stats", str(tmp_path / "plain.csv"))["digest"]
    assert (tmp_path / "served.csv").read_text() == (tmp_path / "plain.csv").read_text()
    assert (tmp_path / "served.gif").exists()


@needs_mpi
@pytest.mark.parametrize("boundary", [False, True])
def test_each_rank_is_outlined_with_its_own_cells(tmp_path: Path, boundary: bool) -> None:
    # Blocks, one of them on the corner where ranks meet, and a blinker that gives one rank work.
    corners = [(-1, -1), (-50, -50), (40, -20), (50, -20), (-30, 20), (-30, 30), (-30, 40)]
    blocks = {(x + i, y + j) for x, y in corners for i in (0, 1) for j in (0, 1)}
    states = {**dict.fromkeys([*blocks, (20, 50), (21, 50), (22, 50)], "A"), (60, 60): "F" if boundary else "."}
    rows = ("".join(states.get((x, y), ".") for x in range(-64, 64)) for y in range(-64, 64))
    path = tmp_path / "blocks.rle"
    path.write_text("#CXRLE Pos=-64,-64\nx = 128, y = 128, rule = LifeHistory:T128,128\n" + "$\n".join(rows) + "!\n")
    with served("run", str(path), *FOR_EVER, "--serve", ranks=4) as server, client_of(server.address) as client:
        client.look(200)
        state = client.until(lambda state: "frame" in state and any(rank["rate"] > 0 for rank in state["ranks"]))
    cells = client.cells()
    assert state["board"]["name"] == "blocks.rle"
    assert blocks < cells and len(cells) == len(blocks) + 3 == int(state["status"]["population"])
    assert [rank["rank"] for rank in state["ranks"]] == [0, 1, 2, 3]
    covered: list[tuple[int, int]] = []
    for rank in state["ranks"]:
        left, top, width, height = map(int, rank["rect"])
        own = {(x, y) for x in range(left, left + width) for y in range(top, top + height)}
        assert (int(rank["population"]), rank["host"]) == (len(own & cells), os.uname().nodename)
        covered += own
    assert len(covered) == len(set(covered)) == 128 * 128


@ON_ANY_RANKS
def test_a_search_shows_its_census_as_it_grows(ranks: int) -> None:
    search = ["search", "--root", "served_", "--backend", "cpu", "--threads", "1"]
    with served(*search, "--json", "--serve", ranks=ranks) as server, client_of(server.address) as client:
        assert (client.hello["mode"], client.hello["can_edit"]) == ("search", False)
        first = client.until(lambda state: int(state["search"]["soups"]) > 0)["search"]
        client.until(lambda state: int(state["search"]["soups"]) > int(first["soups"]))
        summary = interrupt(server, ranks, client)
    last = client.state["search"]
    assert (int(last["soups"]), last["running"]) == (summary["soups"], False)
    assert {row["code"]: int(row["count"]) for row in last["common"]}.items() <= summary["census"].items()
    assert last["common"][0]["count"] == str(max(summary["census"].values()))
