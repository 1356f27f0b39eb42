"""Cells in and out, in bulk."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from numpy_reference import evolved, random_cells, trimmed

import warplife
from warplife import Simulation

RULES = {"B3/S23": {}, "B36/S23": {"born": (3, 6)}, "345/2/4": {"born": (2,), "survives": (3, 4, 5), "states": 4}}
MANY_STATES = "23/3/256"


@pytest.mark.parametrize("backend", ["auto", "cpu"])
@pytest.mark.parametrize("grid", ["torus", "plane"])
@pytest.mark.parametrize("rule", RULES)
@pytest.mark.parametrize("shape", [(5, 3), (64, 64), (67, 131)])
def test_bounded_grids_evolve_as_the_reference_does(shape, rule, grid, backend):
    cells = random_cells(*shape, RULES[rule].get("states", 2))
    life = Simulation.from_array(cells, rule=rule, grid=grid, backend=backend)
    life.advance(23)
    expected = evolved(cells, 23, wrap=grid == "torus", **RULES[rule])
    assert_array_equal(life.to_array(), expected, strict=True)
    assert life.population == np.count_nonzero(expected)
    assert life.state_counts[1:] == list(np.bincount(expected.ravel(), minlength=life.states)[1:])


@pytest.mark.parametrize("backend", ["cpu", "hashlife"])
def test_the_infinite_plane_gives_its_bounding_box_or_a_region(backend):
    cells = random_cells(21, 30)
    life = Simulation.from_array(cells, backend=backend)
    life.advance(40)
    expected = evolved(np.pad(cells, 41), 40)
    assert life.backend == backend
    assert_array_equal(life.to_array(), trimmed(expected))
    assert_array_equal(life.to_array((-15 - 41, -10 - 41, 30 + 82, 21 + 82)), expected)
    assert_array_equal(life.to_array(life.bounding_box), np.asarray(life))


@pytest.mark.parametrize("dtype", ["i1", "u1", "<i2", ">i2", ">u2", "<i4", ">u4", "<i8", ">i8", "<u8", object])
def test_every_integer_type_gives_the_same_cells(dtype):
    cells = random_cells(9, 70, 128 if dtype == "i1" else 256)
    assert_array_equal(Simulation.from_array(cells.astype(dtype), MANY_STATES, "torus").to_array(), cells)


LAYOUTS = {
    "fortran": np.asfortranarray,
    "reversed": lambda cells: cells[::-1, ::-1],
    "strided": lambda cells: cells[1::2, ::3],
    "transposed and strided": lambda cells: cells.T[::2, 5:],
    "broadcast": lambda cells: np.broadcast_to(cells[0], (7, cells.shape[1])),
    "one column": lambda cells: cells[:, 3:4],
    "read only": lambda cells: np.frombuffer(cells.tobytes(), cells.dtype).reshape(cells.shape),
    "unaligned": lambda cells: np.frombuffer(b"." + cells.tobytes(), cells.dtype, offset=1).reshape(cells.shape),
    "lists": lambda cells: cells[:20].tolist(),
}


@pytest.mark.parametrize("dtype", [bool, np.uint8, np.int32])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_layout_gives_the_same_cells(layout, dtype):
    cells = LAYOUTS[layout](random_cells(300, 530).astype(dtype))
    assert_array_equal(Simulation.from_array(cells, grid="plane").to_array(), cells)


@pytest.mark.parametrize("shape", [(1, 70), (70, 1), (67, 131)])
def test_fortran_order_keeps_every_state_in_its_place(shape):
    cells = np.asfortranarray(random_cells(*shape, 256))
    life = Simulation(MANY_STATES)
    life.set_array(cells, 37, -101)
    assert_array_equal(life.to_array((37, -101, shape[1], shape[0])), cells)
    assert life.population == np.count_nonzero(cells)


def test_rows_longer_than_a_tile():
    cells = random_cells(3, 70_000).astype(np.int16)
    assert_array_equal(Simulation.from_array(cells, grid="plane").to_array(), cells)


def test_true_is_state_one_whatever_its_byte():
    cells = np.array([[0, 255, 2, 1]], np.uint8).view(bool)
    assert Simulation.from_array(cells, MANY_STATES, "plane").to_array().tolist() == [[0, 1, 1, 1]]


def test_arrays_are_copied_both_ways():
    cells = np.ones((2, 2), np.uint8)
    life = Simulation.from_array(cells)
    cells[:] = 0
    life.to_array()[:] = 0
    assert life.population == 4


def test_an_empty_board_makes_the_round_trip():
    cells = Simulation().to_array()
    assert cells.shape == (0, 0)
    assert Simulation.from_array(cells).population == Simulation.from_array([[]]).population == 0
    assert Simulation().live_cells().shape == (0, 2)
    assert Simulation(grid="torus:5x4").to_array().shape == (4, 5)


def last_cell(state, dtype, order="C"):
    cells = np.zeros((300, 300), dtype, order)
    cells[-1, -1] = state
    return cells


@pytest.mark.parametrize("cells, error, message", [
    ([1, 0], ValueError, r"two dimensions.*\(2,\)"),
    (np.zeros((2, 2, 3), int), ValueError, r"two dimensions.*\(2, 2, 3\)"),
    (1, ValueError, "two dimensions"),
    ([[1, 0], [1]], ValueError, "one length"),
    ([[1.0, 0.0]], TypeError, "not float64"),
    ([[1j]], TypeError, "not complex"),
    ([["o"]], TypeError, "not str"),
    ([[None]], TypeError, "not NoneType"),
    (np.array([[1, 0.5]], object), TypeError, "not float"),
    (np.ma.masked_equal([[1, 0]], 1), ValueError, "masked"),
    ([[2]], ValueError, "B3/S23 has no state 2"),
    ([[256]], ValueError, "state 256"),
    ([[2**70 + 1]], ValueError, f"state {2**70 + 1}"),
    (last_cell(257, ">u2"), ValueError, "state 257"),
    (last_cell(-1, np.int8), ValueError, "state -1"),
    (last_cell(-255, np.int64, "F"), ValueError, "state -255"),
])
def test_a_bad_array_is_refused_and_changes_nothing(cells, error, message):
    with pytest.raises(error, match=message) as caught:
        Simulation.from_array(cells)
    assert isinstance(caught.value, warplife.BadInputError)
    life = Simulation.open("glider")
    with pytest.raises(error, match=message):
        life.set_array(cells)
    assert life.digest == Simulation.open("glider").digest


def test_a_bad_state_is_found_wherever_it_is():
    for row in 200 * np.eye(40, dtype=np.uint8):
        with pytest.raises(warplife.BadInputError, match="no state 200"):
            Simulation.from_array([row])


def test_an_array_must_fit_its_grid():
    with pytest.raises(warplife.BadInputError, match="within the grid"):
        Simulation.from_array(np.ones((9, 9), bool), grid="torus:8x8")


def test_what_memory_cannot_hold_is_refused():
    life = Simulation.open("gosper-gun")
    life.advance(2**50)
    with pytest.raises(warplife.PastLimitError, match="an array of .* needs"):
        life.to_array()
    with pytest.raises(MemoryError, match="list of live cells needs"):
        life.live_cells()
    with pytest.raises(warplife.PastLimitError, match="needs"):
        Simulation.from_array(np.broadcast_to(0, (10**8, 10**8)))
    with pytest.raises(warplife.PastLimitError, match="needs"):
        life.set_cells(np.broadcast_to(0, (10**15, 2)))
    with pytest.raises(warplife.PastLimitError, match="needs"):
        life.populations(10**15)


@pytest.mark.parametrize("region", [(0, 0, 4), 5, (0, 0, -1, 4), (0, 0, 1.5, 4)])
def test_a_bad_region_is_refused(region):
    with pytest.raises(warplife.BadInputError, match="region"):
        Simulation().to_array(region)


def test_set_array_and_clear_replace_a_rectangle():
    cells, patch = random_cells(101, 90), random_cells(20, 70, seed=2)
    life = Simulation(grid="torus:90x101")
    life.set_array(cells)
    life.set_array(patch, x=-45 + 7, y=-50 + 60)
    life.clear(np.array([-45 + 1, -50 + 2, 30, 40]))
    cells[60:80, 7:77] = patch
    cells[2:42, 1:31] = 0
    assert_array_equal(life.to_array(), cells)
    life.clear()
    assert life.population == 0


def test_live_cells_are_listed_in_reading_order_and_go_back_in():
    cells = random_cells(70, 130, 256)
    life = Simulation.from_array(cells, MANY_STATES)
    ys, xs = np.nonzero(cells)
    rows = np.column_stack([xs - 65, ys - 35, cells[ys, xs]])
    assert_array_equal(life.live_cells(states=True), rows, strict=True)
    assert_array_equal(life.live_cells((0, 0, 65, 35)), rows[(xs >= 65) & (ys >= 35), :2])
    again = Simulation(MANY_STATES)
    again.set_cells(rows.astype(">i2"))
    assert again.digest == life.digest


def test_set_cells_takes_pairs_far_apart():
    life = Simulation("WireWorld")
    life.set_cells([])
    life.set_cells([(-10**15, 3), (4, 10**15)], state=3)
    life.set_cells([(0, 4)])
    assert life.live_cells(states=True).tolist() == [[-10**15, 3, 3], [0, 4, 1], [4, 10**15, 3]]


@pytest.mark.parametrize("cells, message", [
    ([(0, 0, 1), (1, 1, 256)], "state 256"), ([(0, 0, 1), (1, 1, -1)], "state -1"), ([(0, 0, 1), (1, 1, 2)], "state 2"),
    ([(0.5, 1)], "float"), ([1, 2], "rows of"), ([(2**64 + 1, 0)], "limit"),
    (np.array([(2**64 - 1, 0)], np.uint64), "limit")])
def test_bad_cells_are_refused_and_change_nothing(cells, message):
    life = Simulation()
    with pytest.raises(warplife.Error, match=message):
        life.set_cells(cells)
    assert life.population == 0


@pytest.mark.parametrize("orientation, turn", {
    "unchanged": np.array, "clockwise": lambda cells: np.rot90(cells, -1), "half_turn": lambda cells: cells[::-1, ::-1],
    "anticlockwise": np.rot90, "flip_left_right": np.fliplr, "flip_top_bottom": np.flipud, "transpose": np.transpose,
    "anti_transpose": lambda cells: cells[::-1, ::-1].T}.items())
def test_place_turns_as_numpy_does(orientation, turn):
    cells = trimmed(random_cells(7, 11))
    life = Simulation()
    life.place(Simulation.from_array(cells), 5, -9, orientation)
    assert_array_equal(life.to_array(), turn(cells))
    assert life.bounding_box[:2] == (5, -9)


def test_place_on_itself_and_in_place_of_other_cells():
    life = Simulation.open("glider")
    life.place(life, 100, 100)
    assert life.population == 10
    full = Simulation.from_array(np.ones((3, 3), bool))
    full.place(Simulation.open("glider"), -1, -1, replace=True)
    assert full.population == 5
