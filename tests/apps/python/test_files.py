"""Files, warnings, pickles, copies and pictures."""

import base64
import copy
import io
import multiprocessing
import os
import pickle
import warnings
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from numpy_reference import evolved, random_cells
from PIL import Image, ImageSequence

import warplife
from warplife import Simulation

# Every live cell stays as it is, and no other is born.
FROZEN_RULE = "@RULE Frozen\n@TABLE\nn_states:3\nneighborhood:vonNeumann\nsymmetries:none\n2,2,2,2,2,1\n"


class Experiment(Simulation):
    notes: list


@pytest.mark.parametrize("name", ["a.rle", "é 生.mc.gz", os.fsdecode(b"\xff.wlife")])
def test_files_make_the_round_trip(tmp_path, name):
    life = Simulation.soup(50, rule="HighLife")
    life.advance(7)
    life.save(tmp_path / name)
    for again in (Simulation.open(tmp_path / name), Simulation.open(str(tmp_path / name)),
                  Simulation.parse((tmp_path / name).read_bytes()), Simulation.parse(life.rle())):
        assert (again.rule, again.generation, again.population) == ("B36/S23", 7, life.population)
        assert_array_equal(again.to_array(), life.to_array())


def test_a_region_crops_patterns_and_arrays_but_no_checkpoint(tmp_path):
    cells = random_cells(30, 40)
    life = Simulation.from_array(cells)
    life.save(tmp_path / "a.npy", region=(0, -15, 25, 4))
    assert_array_equal(np.load(tmp_path / "a.npy"), np.pad(cells[:4, 20:], ((0, 0), (0, 5))))
    life.save(tmp_path / "a.rle", region=(0, -15, 25, 4))
    assert_array_equal(Simulation.open(tmp_path / "a.rle").live_cells(), life.live_cells((0, -15, 25, 4)))
    for name, region, cause in [("b.wlife", (0, 0, 4, 4), "whole board"), ("b.wlife.gz", (0, 0, 4, 4), "whole board"),
                                ("b.npy", (0, 0, -4, 4), "at least 1x1")]:
        with pytest.raises(warplife.BadInputError, match=cause):
            life.save(tmp_path / name, region=region)


def test_a_saved_picture_may_have_grid_lines(tmp_path):
    Simulation().save(tmp_path / "a.png", region=(0, 0, 2, 1), theme="plain", grid_lines=True)
    assert np.flatnonzero(np.asarray(Image.open(tmp_path / "a.png").convert("L"))[8] < 255).tolist() == [0, 16, 32]


def test_text_that_is_not_utf8_is_still_shown(tmp_path):
    assert "Caf" in repr(Simulation.parse(b"#N Caf\xe9\nx = 1, y = 1\no!"))
    with pytest.raises(FileNotFoundError, match="rle"):
        Simulation.open(tmp_path / os.fsdecode(b"\xff.rle"))


def test_a_failed_write_is_an_os_error(tmp_path):
    life = Simulation.open("glider")
    for save, name in [(life.save, "a.rle"), (life.picture().save, "a.png"), (life.animate(2).save, "a.gif")]:
        with pytest.raises(warplife.FailedError, match=name) as caught:
            save(tmp_path / "missing" / name)
        assert isinstance(caught.value, OSError)


def test_warnings_point_at_the_caller(tmp_path):
    with pytest.warns(warplife.PatternWarning, match="clipped") as opening:
        life = Simulation.soup(9, grid="torus:8x8", rule="HighLife")
    with pytest.warns(warplife.PatternWarning) as saving:
        life.copy().save(tmp_path / "a.cells")
    assert {warning.filename for warning in [*opening, *saving]} == {__file__}
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        with pytest.raises(warplife.PatternWarning):
            Simulation.soup(9, grid="torus:8x8")
        Simulation.soup(8, grid="torus:8x8")


@pytest.mark.parametrize("duplicate", [Simulation.copy, copy.copy, copy.deepcopy,
                                       lambda life: pickle.loads(pickle.dumps(life)),
                                       lambda life: pickle.loads(pickle.dumps(life, 0))])
def test_a_duplicate_is_independent_and_keeps_its_options(duplicate):
    life = Experiment.open("acorn", backend="hashlife")
    life.notes = ["first"]
    life.advance(2**70)
    twin = duplicate(life)
    assert type(twin) is Experiment
    assert (twin.census(), twin.checkpoint(), twin.name) == (life.census(), life.checkpoint(), "Acorn")
    assert twin.notes == ["first"]
    assert (twin.notes is life.notes) == (duplicate in (Simulation.copy, copy.copy))
    twin.advance(5)
    assert life.generation == 2**70
    assert [duplicate(Simulation.soup(8, backend=name)).backend for name in ("cpu", "hashlife")] == ["cpu", "hashlife"]


@pytest.mark.parametrize("make", [
    lambda: Simulation.soup(20, rule="B013/S23"),
    lambda: Simulation.soup(20, rule="B2-a/S12:K30*,20"),
    lambda: Simulation.soup(40, rule="R5,C0,M1,S34..58,B34..45,NM", grid="plane"),
    lambda: Simulation.soup(20, rule="LifeHistory", marks=True),
    lambda: Simulation.parse("x = 9, y = 4, rule = LifeHistory\n.A$2.A$3A$5.4F!"),
    lambda: Simulation.open("langtons-loops"),
], ids=["B0", "Klein bottle", "long range", "marks", "boundary cells", "rule file"])
def test_duplicates_go_on_as_the_original_does(make):
    life = make()
    life.advance(3)
    boards = [life, life.copy(), pickle.loads(pickle.dumps(life))]
    for board in boards:
        board.advance(30)
    assert len({(board.rule, board.states, board.census(), board.digest) for board in boards}) == 1


def test_a_pickle_holds_its_rule_file(tmp_path):
    (tmp_path / "Frozen.rule").write_text(FROZEN_RULE)
    assert Simulation(tmp_path / "Frozen.rule").states == 3
    stored = pickle.dumps(Simulation.from_array([[1, 2]], rule="Frozen", rule_folders=tmp_path))
    (tmp_path / "Frozen.rule").unlink()
    life = pickle.loads(stored)
    life.advance(3)
    assert life.to_array().tolist() == [[1, 2]]


def test_a_pickle_from_other_hardware_opens():
    state = Simulation.open("glider").__getstate__() | {"options": {"backend": "cuda", "device": 99}}
    life = Simulation.__new__(Simulation)
    with pytest.warns(warplife.PatternWarning, match="defaults"):
        life.__setstate__(state)
    assert life.population == 5
    with pytest.raises(warplife.BadInputError, match="newer warplife"):
        life.__setstate__(state | {"version": 2})


def test_a_pickle_of_version_1_opens():
    life = pickle.loads(Path(__file__).with_name("glider_v1.pickle").read_bytes())
    assert (life.generation, life.rule, life.backend) == (8, "B3/S23:T16,12", "cpu")
    assert life.identify().period == 4 and life.population == 5


def test_results_and_errors_pickle_under_public_names():
    life = Simulation.open("glider")
    for result in (life.census(), life.identify(), life.objects(), life.picture(), life.run_until_stable()):
        assert pickle.loads(pickle.dumps(result)) == result
        assert b"warplife._" not in pickle.dumps(result)
    assert str(pickle.loads(pickle.dumps(warplife.MissingFileError("gone")))) == "gone"


def advanced(life):
    life.advance(2000)
    return life


@pytest.mark.parametrize("method", ["fork", "spawn"])
@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_other_processes_run_a_simulation(method):
    start = Simulation.soup(1100, 600, grid="torus", backend="cpu")
    expected = advanced(start.copy())  # The library's threads now exist, and a fork leaves them behind.
    with multiprocessing.get_context(method).Pool(1) as pool:
        assert pool.apply_async(advanced, [start]).get(timeout=300).digest == expected.digest


def test_a_picture_has_the_pixels_of_paint(tmp_path):
    cells = random_cells(30, 40)
    life = Simulation.from_array(cells)
    options = {"size": (40, 30), "region": (-20, -15, 40, 30), "theme": "light"}
    pixels = life.paint(**options)
    assert pixels.shape == (30, 40, 3)
    assert_array_equal(pixels.sum(axis=2) < 400, cells)
    life.picture(**options).save(tmp_path / "a.png")
    life.save(tmp_path / "b.png", **options)
    for png in (tmp_path / "a.png", tmp_path / "b.png", io.BytesIO(life.picture(**options)._repr_png_())):
        assert_array_equal(Image.open(png).convert("RGB"), pixels)
    with pytest.raises(ValueError, match="must end in .png"):
        life.picture().save(tmp_path / "a.jpg")


@pytest.mark.parametrize("name, generations", [(None, 0), ("glider", 0), ("gosper-gun", 0), ("spacefiller", 2**200)])
def test_a_notebook_gets_a_picture_of_a_modest_size(name, generations):
    life = Simulation.open(name) if name else Simulation()
    life.advance(generations)
    image = Image.open(io.BytesIO(life._repr_png_())).convert("RGB")
    assert image.width <= 640 and image.height <= 480
    assert (len(image.getcolors()) > 1) == bool(name)


def test_an_animation_shows_the_coming_generations(tmp_path):
    cells = random_cells(30, 40)
    life = Simulation.from_array(cells, grid="torus")
    animation = life.animate(4, step=3, milliseconds=80, size=(40, 30), theme="light")
    animation.save(tmp_path / "a.gif")
    frames = [(np.asarray(frame.convert("RGB")).sum(axis=2) < 400, frame.info["duration"])
              for frame in ImageSequence.Iterator(Image.open(tmp_path / "a.gif"))]
    assert_array_equal([dark for dark, _ in frames], [evolved(cells, generation) for generation in (0, 3, 6, 9)])
    assert {duration for _, duration in frames} == {80}
    assert base64.b64encode(animation.gif).decode() in animation._repr_html_()
    assert life.generation == 0
    assert Simulation().animate(2).gif.startswith(b"GIF")
