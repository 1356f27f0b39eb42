"""Making simulations, moving through time, analysis and errors."""

import inspect
import itertools
import json
import os
import subprocess
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from numpy_reference import evolved, random_cells

import warplife
from warplife import Simulation


def program_json(*arguments):
    program = Path(os.environ["WARPLIFE_BIN"]) / "warplife"
    return json.loads(subprocess.run([program, *arguments, "--json"], capture_output=True, check=True).stdout)


def test_the_acorn():
    life = Simulation.open("acorn")
    life.advance(np.uint16(5206))
    assert (life.generation, life.population) == (5206, 633)
    assert type(life.generation) is type(life.population) is int
    assert repr(life) == "<Simulation 'Acorn': B3/S23, generation 5,206, population 633>"
    assert "acorn" in warplife.builtin_patterns()


def test_a_soup_is_that_of_the_program():
    life = Simulation.soup(100, np.int32(60), density=np.float32(0.25), seed=2**64 - 1, grid="torus")
    life.advance(30)
    summary = program_json("run", "--soup", "100x60", "--density", "0.25", "--seed", str(2**64 - 1), "--grid", "torus",
                           "-g", "30")
    assert life.digest == int(summary["digest"], 16)
    assert life.rule == "B3/S23:T100,60"


@pytest.mark.parametrize("generations", [2**63 - 4, 2**63, 2**64, 4 * 7**99], ids=lambda number: number.bit_length())
def test_large_integers_cross_exactly(generations):
    life = Simulation.open("glider", backend="hashlife")
    x, y, width, height = life.bounding_box
    life.place(life.copy(), x, y, "half_turn", replace=True)
    life.advance(generations)
    assert life.census() == (generations, 5, (x - generations // 4, y - generations // 4, width, height))
    assert life.paint(region=life.bounding_box).tobytes() != life.paint(region=(0, 0, 3, 3)).tobytes()


def test_integers_with_more_digits_than_str_allows():
    life = Simulation()
    life.advance(10**5000 + 1)
    assert life.generation == 10**5000 + 1
    assert "1.000000e+5000" in repr(life) and "generation=1.000000e+5000" in repr(life.census())
    with pytest.raises(warplife.BadInputError, match=r"-1.000000e\+5000"):
        life.advance(-10**5000)


def test_going_back_repeats_edits():
    cells = random_cells(30, 40)
    life = Simulation.from_array(cells, grid="torus")
    life.advance(10)
    life.set(-20, -15, not life.get(-20, -15))
    life.advance(10)
    edited = evolved(cells, 10)
    edited[0, 0] ^= 1
    life.go_to(3)
    assert_array_equal(life.to_array(), evolved(cells, 3))
    life.go_to(25)
    assert_array_equal(life.to_array(), evolved(edited, 15))


@pytest.mark.parametrize("step", [1, 3, 20])
def test_generations_and_populations_count_as_the_reference_does(step):
    boards = [random_cells(48, 48)]
    for _ in range(200 // step):
        boards.append(evolved(boards[-1], step))
    expected = [int(board.sum()) for board in boards]

    life = Simulation.from_array(boards[0], grid="torus")
    generations = life.generations(step, until=200)
    assert inspect.isgenerator(generations)
    assert [(each.generation, each.population) for each in generations] == list(zip(range(0, 201, step), expected))
    assert_array_equal(life.to_array(), boards[-1])

    life = Simulation.from_array(boards[0], grid="torus")
    assert_array_equal(life.populations(200 // step, step), np.array(expected), strict=True)
    assert_array_equal(life.to_array(), boards[-1])


def test_a_loop_over_generations_may_read_and_edit():
    cells = random_cells(40, 40)
    life = Simulation.from_array(cells, grid="torus")
    for census in itertools.islice(life.generations(), 300):
        if census.generation % 90 == 89:
            assert_array_equal(life.to_array(), cells)
            life.set(0, 0, np.True_)
            cells[20, 20] = 1
        assert life.generation == census.generation
        cells = evolved(cells, 1)
    assert life.generation == 299
    assert list(life.generations(until=298)) == []


def test_populations_too_large_for_int64_stay_exact():
    counts = Simulation.open("gosper-gun").populations(1, 2**100)
    assert counts.tolist() == [36, 211275100038038233582783867604]


def test_states_and_their_styles():
    wire = Simulation(rule="WireWorld")
    wire.set_array([[1, 3, 3, 3]], 0, 0)
    wire.advance()
    assert [wire.get(x, 0) for x in range(5)] == [2, 1, 3, 3, 0]
    assert wire.states == len(wire.state_styles) == 4
    assert len(wire.state_styles[1].colour) == 3
    assert Simulation("LifeHistory").states == 2 and Simulation("LifeHistory", marks=True).states == 7


def test_identify():
    ship = Simulation.open("lwss").identify()
    assert (ship.kind, ship.period, abs(ship.dx), ship.dy, ship.apgcode) == ("spaceship", 4, 2, 0, "xq4_6frc")
    assert (ship.min_population, ship.max_population, ship.speed) == (9, 12, "c/2 orthogonal")
    assert "c/2" in str(ship)
    kinds = [Simulation.open(name).identify(200).kind for name in ("diehard", "xs4_33", "pulsar", "acorn")]
    assert kinds == ["dies", "still_life", "oscillator", "unknown"]


def test_settling_and_objects():
    life = Simulation.open("r-pentomino")
    final = life.final_objects()
    assert (final.outcome, final.generation, life.generation) == ("settled", 1103, 0)
    assert life.run_until_stable(100) is None and life.generation == 100
    assert life.run_until_stable() == warplife.Settling(generation=1103, period=2, escaping=30, or_before=False)
    now = life.objects()
    assert (now.outcome, now.counts) == ("now", final.counts)
    assert list(now.counts.items())[:2] == [("xs4_33", 8), ("xq4_153", 6)]
    assert now.names["xs4_33"] == "block"
    assert Simulation.open("acorn").final_objects(100).outcome == "unsettled"


def test_a_search_is_that_of_the_program():
    done = []
    found = warplife.search(40, root="test", first=5, symmetry="D2_+1", threads=1, progress=done.append)
    expected = program_json("search", "--root", "test", "--first", "5", "--soups", "40", "--symmetry", "D2_+1")
    assert (found.census, found.samples) == (expected["census"], expected["samples"])
    assert (found.root, found.first, found.soups, done[-1]) == ("test", 5, 40, 40)
    assert list(found.census.values()) == sorted(found.census.values(), reverse=True)
    rarest = list(found.census)[-1]
    assert rarest in Simulation.from_soup_id(f"test{found.samples[rarest][0]}", "D2_+1").final_objects().counts


@pytest.mark.parametrize("call, kinds, message", [
    (lambda: Simulation("B9"), (warplife.BadInputError, ValueError), "B9"),
    (lambda: Simulation(grid="torus"), (warplife.BadInputError,), "needs a size"),
    (lambda: Simulation(grid=(8, 8)), (TypeError,), "grid must be a string"),
    (lambda: Simulation(backend="gpu"), (ValueError,), "backend must be one of 'auto', 'cuda'"),
    (lambda: Simulation(thread=1), (TypeError,), "no option 'thread'"),
    (lambda: Simulation(threads=2**32), (ValueError,), "threads must be"),
    (lambda: Simulation(backend="cuda", device=99), (warplife.Error,), "CUDA|NVIDIA|device"),
    (lambda: Simulation.open("no-such-pattern"), (warplife.MissingFileError, FileNotFoundError), r"builtin_patterns\("),
    (lambda: Simulation("NoSuchRule"), (ValueError,), "name its folder with `rule_folders`"),
    (lambda: Simulation(grid="torus:8x8", backend="hashlife"), (warplife.Error,), 'use `backend="auto"`'),
    (lambda: Simulation.soup(999, max_memory=999, backend="cpu"), (MemoryError,), "raise `max_memory`"),
    (lambda: Simulation(rule_folders=5), (TypeError,), "a rule folder must be"),
    (lambda: Simulation().to_array((0, 0, 0, 2**64 + 1)), (warplife.PastLimitError,), "side"),
    (lambda: Simulation.open(Path("glider")), (FileNotFoundError,), "glider"),
    (lambda: Simulation.open("glider\0.rle"), (ValueError,), "null"),
    (lambda: Simulation.open(None), (TypeError,), "pattern must be"),
    (lambda: Simulation.parse(Path("a.rle")), (TypeError,), "`open` reads a file"),
    (lambda: Simulation.parse(b"\xff\x00\x01"), (ValueError,), "."),
    (lambda: Simulation.soup(0), (ValueError,), "width must be 1 or more"),
    (lambda: Simulation.soup(8, density=float("nan")), (ValueError,), "density"),
    (lambda: Simulation.soup(8, seed=-1), (ValueError,), "seed"),
    (lambda: Simulation.soup(4_000_000), (warplife.PastLimitError, MemoryError), "."),
    (lambda: Simulation().advance(1e6), (warplife.BadTypeError, TypeError), "generations must be an integer"),
    (lambda: Simulation().advance(-1), (ValueError,), "0 or more"),
    (lambda: Simulation().advance(progress="yes"), (TypeError,), "progress must be"),
    (lambda: Simulation().go_to(-1), (ValueError,), "history begins at 0"),
    (lambda: Simulation().generations(0), (ValueError,), "step"),
    (lambda: Simulation().set(0, 0, 2), (ValueError,), "no state 2"),
    (lambda: Simulation().set(0, 0, 2**32 + 1), (ValueError,), "state"),
    (lambda: Simulation().get(2**64, 0), (warplife.PastLimitError,), r"2\^60"),
    (lambda: Simulation(grid="plane:4x4").set(2, 0), (ValueError,), "outside the grid"),
    (lambda: Simulation().place("glider"), (TypeError,), "must be a Simulation"),
    (lambda: Simulation().identify(10**30), (warplife.PastLimitError,), "limit"),
    (lambda: Simulation("WireWorld").objects(), (ValueError,), "."),
    (lambda: warplife.search(1, symmetry="Q"), (ValueError,), "Q"),
])
def test_errors_have_a_kind_and_name_the_cause(call, kinds, message):
    with pytest.raises(warplife.Error, match=message) as caught:
        call()
    assert all(isinstance(caught.value, kind) for kind in kinds)
