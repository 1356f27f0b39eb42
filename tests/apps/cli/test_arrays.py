""".npy and PBM files, as NumPy and Pillow write and read them."""
import gzip
import io
import json
from pathlib import Path

import numpy as np
import pytest
from PIL import Image


def random_states(shape=(67, 131), states=2):
    return np.random.default_rng(1).integers(0, states, shape, dtype=np.uint8)


def step_on_torus(cells):
    around = sum(np.roll(cells, (y, x), (0, 1)) for y in (-1, 0, 1) for x in (-1, 0, 1)) - cells
    return ((around == 3) | (around == 2) & (cells == 1)).astype(np.uint8)


def saved(array):
    stream = io.BytesIO()
    np.save(stream, array)
    return stream.getvalue()


@pytest.mark.parametrize("order", "CF")
@pytest.mark.parametrize("dtype", ["?", "i1", "u1"] + [e + k + s for e in "<>" for k in "iu" for s in "248"])
def test_every_type_gives_the_same_states(run, dtype, order):
    cells = random_states(states={"?": 2, "i1": 128}.get(dtype, 256))
    np.save("in.npy", cells.astype(dtype, order=order))
    run("in.npy --rule /2/256 --grid plane -o out.npy")
    assert Path("out.npy").read_bytes() == saved(cells)


@pytest.mark.parametrize("version", [(1, 0), (2, 0), (3, 0)])
def test_a_torus_takes_the_size_of_the_array_and_runs_as_in_numpy(run, version):
    cells = np.pad(random_states(), ((0, 9), (4, 0)))
    stream = io.BytesIO()
    np.lib.format.write_array(stream, cells, version)
    summary = json.loads(run("- --grid torus -g 7 -o out.npy.gz --json", input=gzip.compress(stream.getvalue())).stdout)
    for _ in range(7):
        cells = step_on_torus(cells)
    assert summary["rule"] == "B3/S23:T135,76"
    assert gzip.decompress(Path("out.npy.gz").read_bytes()) == saved(cells)


def test_a_large_array_in_fortran_order_comes_from_an_archive(run):
    cells = random_states((2101, 2203))
    np.savez("in.npz", cells=np.asfortranarray(cells), other=cells[:5])
    assert b"other.npy" in run("in.npz --grid plane -o out.npy").stderr
    assert np.array_equal(np.load("out.npy"), cells)


def test_pbm_is_black_where_cells_live(run):
    cells = np.pad(random_states(), 1)
    Image.fromarray(cells == 0).save("in.pbm")
    run("in.pbm --grid torus -o same.npy")
    assert np.array_equal(np.load("same.npy"), cells)
    run("in.pbm --grid torus -g 1 -o out.pbm")
    assert np.array_equal(np.array(Image.open("out.pbm")), step_on_torus(cells) == 0)


def test_an_infinite_plane_gives_the_box_around_its_cells(run):
    run("glider -g 400 -o a.npy")
    assert np.load("a.npy").tolist() == [[0, 1, 0], [0, 0, 1], [1, 1, 1]]
    run("diehard -g 130 -o none.npy -o none.pbm")
    assert np.load("none.npy").shape == (0, 0)
    assert np.array(Image.open("none.pbm")).tolist() == [[True]]
    assert json.loads(run("none.npy --json").stdout)["population"] == 0


@pytest.mark.parametrize("backend", ["cpu", "hashlife"])
def test_a_region_crops_patterns_but_no_checkpoint(run, backend):
    cells = random_states((40, 40))
    np.save("in.npy", cells)
    part = np.pad(cells[25:32, :13], ((0, 0), (2, 0)))
    outputs = "-o a.npy -o a.pbm -o a.rle -o a.mc.gz -o a.wlife -o a.wlife.gz"
    run(f"in.npy --backend {backend} --region=-22,5,15x7 {outputs}")
    assert np.array_equal(np.load("a.npy"), part)
    for name in ["a.pbm", "a.rle", "a.mc.gz"]:
        assert json.loads(run(f"{name} --region=-22,5,15x7 -o b.npy --json").stdout)["population"] == part.sum()
        assert np.array_equal(np.load("b.npy"), part)
    for name in ["a.wlife", "a.wlife.gz"]:
        assert json.loads(run(f"{name} --json").stdout)["population"] == cells.sum()


def test_a_region_may_be_far_away(run):
    run("glider -g 2^102 --region 2^100,2^100,4x3 -o a.npy -o a.rle")
    assert np.load("a.npy").tolist() == [[0, 1, 0, 0], [0, 0, 1, 0], [1, 1, 1, 0]]
    assert Path("a.rle").read_text().endswith("bo$2bo$3o!\n")


@pytest.mark.parametrize("picture", ["a.png", "a.svg", "a.gif"])
def test_a_pattern_beside_a_picture_stays_whole(run, picture):
    assert b"does not crop a.rle" in run(f"glider --region 0,0,2x2 -o {picture} -o a.rle -o a.npy").stderr
    assert Path("a.rle").read_text().endswith("bo$2bo$3o!\n")
    assert np.load("a.npy").tolist() == [[0, 1], [0, 0]]


def test_a_region_of_four_numbers_is_not_misread_in_silence(run):
    assert b"square of side 100100" in run("glider --region 0,0,100,100 -o a.rle").stderr
    assert b"write X,Y,WxH" in run("glider --region 0,0,5,5 -o a.rle", status=2).stderr
    assert not run("glider --region 0,0,1,000x5 -o a.rle").stderr


def test_snapshots_on_the_infinite_plane_share_the_box_around_them_all(run):
    run("r-pentomino -g 300 --snapshot {}.npy --stats s.csv")
    _, populations, x, y, width, height = np.loadtxt("s.csv", int, delimiter=",", skiprows=1).T
    stack = np.stack([np.load(file) for file in sorted(Path().glob("*.npy"))])
    assert stack.shape == (301, max(y + height) - min(y), max(x + width) - min(x))
    assert np.array_equal(stack.sum((1, 2)), populations)


def test_snapshots_give_each_warning_once(run):
    messages = run("acorn --rule B36/S23 -g 3 --time-limit 1h --snapshot {}.npy").stderr
    assert messages.count(b"name the rule 'B36/S23'") == messages.count(b"arrays of one size") == 1


@pytest.mark.parametrize("arguments", [
    "gosper-gun -g 1e15 --backend cpu --grid torus:1000000 -o a.npy",
    "gosper-gun -g 1e15 --backend cpu --region 0,0,1e6x1e6 --snapshot a.pbm",
    "gosper-gun -g 2^80 -o a.npy",
])
def test_too_large_an_array_is_refused_at_once(run, arguments):
    assert b"past the limit of 16.0 GiB" in run(arguments, status=3).stderr
    assert not list(Path().iterdir())
