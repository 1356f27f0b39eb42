"""Pictures and films, as other programs read them."""
import base64
import io
import os
import re
import shutil
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image, ImageColor

GLIDER = np.array([[0, 1, 0], [0, 0, 1], [1, 1, 1]])
needs_ffmpeg = pytest.mark.skipif(not shutil.which("ffmpeg"), reason="ffmpeg is not installed")


def pixels(file, mode="RGB"):
    return np.array(Image.open(file).convert(mode))


def svg_cells(root, shape):
    """The colour of each cell, from the lines that are one cell thick."""
    colours = np.full((*shape, 3), ImageColor.getrgb(root.find("{*}rect").get("fill")))
    for path in root.iterfind("{*}g/{*}path"):
        x = y = 0
        for dx, dy, length in re.findall(r"[Mm](\S+) (\S+)h(\d+)", "" if path.get("stroke-width") else path.get("d")):
            x, y = x + int(dx) + int(length), y + float(dy)
            colours[int(y), x - int(length):x] = ImageColor.getrgb(path.get("stroke"))
    return colours


def test_plain_is_solid_black_on_white(run):
    run("glider --region 0,0,3 --theme plain -o a.png")
    assert np.array_equal(pixels("a.png", "L"), np.kron(255 - 255 * GLIDER, np.ones((16, 16))))


@pytest.mark.parametrize("rule", ["B3/S23", "/2/200", "/2/256"])
def test_grid_lines_go_around_every_cell(run, rule):
    run(f"glider --rule {rule} --region 0,0,3 --theme plain --grid-lines -o a.png -o a.gif")
    wanted = np.pad(np.kron(255 - 255 * GLIDER, np.ones((16, 16))), (1, 0))
    wanted[::16] = wanted[:, ::16] = 186
    assert np.array_equal(pixels("a.png", "L"), wanted)
    assert np.array_equal(pixels("a.gif", "L"), wanted)


def test_grid_lines_without_room_are_left_out_with_a_warning(run):
    assert b"grid lines need" in run("glider --region 0,0,3 --size 12 --grid-lines -o a.png").stderr
    run("glider --region 0,0,3 --size 12 -o b.png")
    assert np.array_equal(pixels("a.png"), pixels("b.png"))


@pytest.mark.parametrize("rule", ["B3/S23", "345/2/4"])
def test_svg_has_the_cells_of_the_png_in_few_bytes(run, rule):
    run(f"--soup 90x70 --grid torus --rule {rule} -g 5 --size 90x70 -o a.png -o a.svg -o a.rle")
    assert np.array_equal(svg_cells(ElementTree.parse("a.svg"), (70, 90)), pixels("a.png"))
    assert Path("a.svg").stat().st_size < 5 * Path("a.rle").stat().st_size


@pytest.mark.parametrize("seed", range(4))
def test_a_zoomed_out_svg_holds_the_png(run, seed):
    run(f"--soup 256 --seed {seed} --grid torus --size 32 -o a.png -o a.svg")
    address = ElementTree.parse("a.svg").find("{*}g/{*}image").get("{http://www.w3.org/1999/xlink}href")
    assert np.array_equal(pixels(io.BytesIO(base64.b64decode(address.split(",")[1], validate=True))), pixels("a.png"))


def test_a_name_stays_text_in_svg(run):
    name = "</title><script>alert('é & \"ü\"')</script> ]]>"
    run("- -o a.svg", input=f"#N {name}\x01\uffff\nx = 1, y = 1\no!".encode())
    root = ElementTree.parse("a.svg")
    assert root.find("{*}title").text == name + " \ufffd"
    assert root.find("{*}desc").text == "B3/S23, generation 0"


@pytest.mark.parametrize("generations, frames", [(0, 1), (2, 3), (3, 3), (4, 5), (6, 6)])
def test_a_gif_does_not_end_on_its_first_frame(run, generations, frames):
    run(f"pulsar -g {generations} -o a.gif")
    assert Image.open("a.gif").n_frames == frames


@pytest.mark.parametrize("grid, size", [("infinite", (1920, 1080)), ("torus:40x30", (640, 480)),
                                        ("plane:4096x2048", (1024, 512))])
def test_snapshots_have_one_size(run, grid, size):
    run(f"acorn --grid {grid} -g 200 --every 100 --snapshot {{}}.png")
    assert [Image.open(file).size for file in Path().iterdir()] == [size] * 3


@needs_ffmpeg
def test_mp4_has_every_frame_at_an_even_size_under_any_name(run):
    name = "-a:b $(touch c) %d.mp4"
    run(f"glider -g 4 --region 0,0,5 --size 45x47 --theme plain '--output={name}' --snapshot {{}}.png")
    video = subprocess.check_output(["ffmpeg", "-i", "file:" + name, "-f", "rawvideo", "-pix_fmt", "gray", "-"])
    frames = np.frombuffer(video, np.uint8).reshape(5, 48, 46)
    for generation, frame in enumerate(frames):
        wanted = np.pad(pixels(f"{generation:09}.png", "L"), (0, 1), constant_values=255)
        assert np.array_equal(frame > 127, wanted > 127)
    assert len(list(Path().iterdir())) == 6


def test_mp4_without_ffmpeg_is_refused_before_the_run(run):
    done = run("gosper-gun -g 1e15 --every 1e13 --backend cpu -o a.mp4", status=3,
               env={**os.environ, "PATH": "/absent"})
    assert b"needs ffmpeg, which is not on the PATH" in done.stderr
    assert not list(Path().iterdir())


@pytest.mark.parametrize("region", ["", "--region 0,0,100"])
@pytest.mark.parametrize("ending, cause", [("echo no encoder >&2; exit 7", b"status 7: no encoder"),
                                           ("kill -9 $$", b"signal 9"), ("exit 0", b"did not read every frame")])
def test_a_failing_ffmpeg_loses_nothing(run, tmp_path_factory, region, ending, cause):
    fake = tmp_path_factory.mktemp("bin") / "ffmpeg"
    fake.write_text(f'#!/bin/sh\n[ "$1" = -version ] && exit 0\n{ending}\n')
    fake.chmod(0o755)
    Path("a.mp4").write_text("precious")
    done = run(f"acorn -g 20 {region} --size 500 -o a.mp4 -o a.gif -o a.rle", status=1,
               env={**os.environ, "PATH": str(fake.parent)})
    assert b"cannot write a.mp4" in done.stderr and cause in done.stderr
    assert Path("a.mp4").read_text() == "precious"
    assert Image.open("a.gif").n_frames == 21 and "Gen=20" in Path("a.rle").read_text()
    assert sorted(os.listdir()) == ["a.gif", "a.mp4", "a.rle"]
