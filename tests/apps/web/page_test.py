"""The page in a real browser, used as a person would use it. What it draws is checked against a plain Life."""

import gzip
import json
import re
import subprocess
from collections import Counter
from contextlib import closing
from fractions import Fraction

import pytest
from selenium.webdriver import Keys

from browser import CHROMIUM, DRIVER, PHONE, Page, Screen, View, chromium, eventually
from relay import Relay
from served import has_mpi, program, served, token_of

pytestmark = pytest.mark.skipif(not (CHROMIUM.exists() and DRIVER.exists()),
                                reason="needs Debian's chromium and chromium-driver")

GLIDER = {(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)}
R_PENTOMINO = {(1, 0), (2, 0), (0, 1), (1, 1), (1, 2)}
NEAR = View(Fraction(0), Fraction(0), 4)
ALIVE = (0x77, 0xE5, 0xC9)  # A cell that was not born just now.
DARK, LIGHT, OUTSIDE, ACCENT = (0x0B, 0x0E, 0x17), (0xFB, 0xFA, 0xF6), (0x19, 0x1D, 0x2A), (0x3D, 0xD6, 0xC6)


def after(cells, generations):
    for _ in range(generations):
        counts = Counter((x + dx, y + dy) for x, y in cells for dx in (-1, 0, 1) for dy in (-1, 0, 1) if dx or dy)
        cells = {cell for cell, count in counts.items() if count == 3 or (count == 2 and cell in cells)}
    return cells


def moved(cells, right, down):
    return {(x + right, y + down) for x, y in cells}


def rle(cells, rule="B3/S23", comments=""):
    xs, ys = (range(min(axis), max(axis) + 1) for axis in zip(*cells))
    body = "$".join("".join("o" if (x, y) in cells else "b" for x in xs) for y in ys)
    return f"#CXRLE Pos={xs[0]},{ys[0]}\n{comments}x = {len(xs)}, y = {len(ys)}, rule = {rule}\n{body}!\n"


def at(address, view):
    return f"{address}#x={view.x}&y={view.y}&zoom={view.zoom}"


@pytest.fixture(scope="module")
def driver():
    with chromium() as one:
        yield one


@pytest.fixture
def page(driver):
    page = Page(driver)
    yield page
    assert page.errors() == []


@pytest.fixture
def serving(tmp_path):
    def start(text):
        (tmp_path / "start.rle").write_text(text)
        return served("serve", str(tmp_path / "start.rle"), "--paused")
    return start


def test_a_drawn_glider_runs_pauses_and_goes_back(page):
    with served("serve", "--paused") as server:
        page.open(at(server.address, NEAR))
        page.drag(page.place_of((1, 0), NEAR))
        page.drag(page.place_of((2, 1), NEAR))
        page.drag(page.place_of((0, 2), NEAR), page.place_of((2, 2), NEAR))
        eventually(lambda: page.cells(NEAR), GLIDER)
        assert page.text("#population") == "5"
        shot = page.screenshot()
        assert [shot.getpixel(page.place_of(cell, NEAR)) for cell in [(1, 0), (0, 0)]] == [ALIVE, DARK]

        page.press(" ")
        eventually(lambda: page.cells(NEAR), after(GLIDER, 1))
        newborn, (red, green, blue) = page.colours([page.place_of(cell, NEAR) for cell in [(0, 1), (1, 0)]])
        assert newborn == (0xF4, 0xFF, 0xE8) and blue > red > green > DARK[1]  # The second is a purple trail.

        page.press("--")
        page.wait_for("#speed", "15 gen/s")
        page.act("runOrPause")
        eventually(lambda: page.number("#generation") >= 4 and page.text("#rate") != "0")
        page.press(Keys.ENTER)
        page.wait_for("#rate", "0")
        generation = page.number("#generation")
        there = View(Fraction(generation // 4), Fraction(generation // 4), 4)
        page.driver.get(at(page.driver.current_url.split("#")[0], there))
        eventually(lambda: page.cells(there), after(GLIDER, generation))
        assert not page.shows("#graph-hint")
        assert page.script("""const graph = document.getElementById("graph");
            return graph.getContext("2d").getImageData(0, 0, graph.width, graph.height).data.some(Boolean)""")

        page.press("bb ")
        page.wait_for("#generation", f"{generation - 1:,}")
        eventually(lambda: page.cells(there), after(GLIDER, generation - 1))


def test_jumps_the_slider_and_undo_move_through_time(page, serving):
    with serving(rle(R_PENTOMINO)) as server:
        page.open(at(server.address, NEAR))
        page.press("g")
        page.press("2,5", Keys.ENTER)
        eventually(lambda: "“2,5” is not a number" in page.text("#go-dialog .problem"))
        page.press(Keys.ESCAPE)
        counts = {" 1,000 ": "1000", "1_000": "1000", "2.50E+1": "25", "2 ^ 100": str(2**100), "0": "0", "1,0000": None,
                  "2,5e6": None, "2.5": None, "": None, "2^4097": None, "1e999999999": None, "9^999999999": None}
        assert page.script("""
            return import("./numbers.js").then(({parseCount, InputError}) => arguments[0].map((text) => {
            try { return String(parseCount(text)); } catch (error) { return error instanceof InputError ? null : "?"; }
            }))""", list(counts)) == list(counts.values())
        for typed, generation in [("1.2e3", 1200), ("2^5", 32), ("-12", 20)]:
            page.press("g")
            page.press(typed, Keys.ENTER)
            page.wait_for("#generation", f"{generation:,}")
        eventually(lambda: page.cells(NEAR), after(R_PENTOMINO, 20))

        box = page.find("#scrubber").rect
        middle = (box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
        page.drag(middle)
        page.wait_for("#generation", "600")
        page.drag(middle, (box["x"], middle[1]))
        page.wait_for("#generation", "0")

        page.press("e")
        page.drag(page.place_of((1, 0), NEAR), page.place_of((1, 2), NEAR))
        eventually(lambda: page.cells(NEAR), {(2, 0), (0, 1)})
        page.act("undo")
        eventually(lambda: page.cells(NEAR), R_PENTOMINO)


def test_the_last_frame_pans_and_zooms_before_the_next_arrives(page, serving):
    beyond = moved(GLIDER, 40, 0)
    with serving(rle(GLIDER | beyond)) as server, closing(Relay(server.port)) as relay:
        page.open(at(relay.address_for(server.address), NEAR))
        eventually(lambda: page.cells(NEAR), GLIDER)
        relay.flowing.clear()
        page.drag((700, 300), (600, 330), (540, 332))
        panned = View(Fraction(10), Fraction(-2), 4)
        eventually(page.view, panned)
        eventually(lambda: page.cells(panned), GLIDER)

        # The wheel zooms about the pointer, here 160 pixels to the right of the middle.
        for _ in range(2):
            page.mouse("Wheel", (660, 350), deltaX=0, deltaY=100)
        eventually(page.view, View(Fraction(0), Fraction(-2), 3))
        assert page.text("#scale") == "1:8"
        page.drag((700, 300), (540, 300))
        zoomed = View(Fraction(20), Fraction(-2), 3)
        eventually(page.view, zoomed)
        eventually(lambda: page.cells(zoomed), GLIDER)

        relay.flowing.set()
        eventually(lambda: page.cells(zoomed), GLIDER | beyond)


def test_a_link_restores_the_view_far_from_the_origin_and_has_no_token(page, serving):
    far = 2**58 + 1  # More digits than a double has.
    cells = moved(GLIDER, far, -far)
    with serving(rle(cells)) as server:
        page.open(server.address)
        fitted = page.view()
        eventually(lambda: page.cells(fitted), cells)
        page.press("[")
        eventually(lambda: page.view().zoom, 3)
        page.act("link")
        link = page.find("#link-text").get_property("value")
        assert token_of(server.address) not in link + page.driver.current_url

        page.open(link, Screen(800, 600, density=2))
        view = page.view()
        assert view.zoom == 3
        eventually(lambda: page.cells(view), cells)

        # Out there, a pixel is more cells than a double can count, and the glider still shows.
        page.open(at(link.split("#")[0], View(Fraction(0), Fraction(0), -2000)))
        page.wait_for("#scale", "2^2000:1")
        eventually(lambda: page.colours([(500.5, 349.5)]) != [DARK])
        page.act("fit")
        eventually(lambda: page.view().zoom, fitted.zoom)


def test_a_file_is_uploaded_and_downloaded(page, tmp_path):
    (tmp_path / "r.rle.gz").write_bytes(gzip.compress(rle(R_PENTOMINO).encode()))
    (tmp_path / "large.rle").write_bytes(bytes(17 << 20))
    (tmp_path / "bad.rle").write_text("x = 3, y = 3, rule = NoSuchRule\n3o!")
    downloads = tmp_path / "downloads"
    page.devtools("Browser.setDownloadBehavior", behavior="allow", downloadPath=str(downloads))
    with served("serve", "pulsar", "--paused") as server:
        page.open(server.address)
        for name, cause in [("large.rle", "16 MiB"), ("bad.rle", "NoSuchRule")]:
            page.find("#upload").send_keys(str(tmp_path / name))
            eventually(lambda: cause in page.text(".notice.error"))
        assert page.text("#name") == "Pulsar"

        page.find("#upload").send_keys(str(tmp_path / "r.rle.gz"))
        eventually(lambda: page.cells(page.view()), R_PENTOMINO)
        page.press("   ")
        page.wait_for("#generation", "3")
        for action, suffixes in [("downloadRle", [".rle"]), ("downloadMacrocell", [".mc", ".rle"])]:
            page.act(action)
            eventually(lambda: sorted(file.suffix for file in downloads.glob("*")), suffixes)

        def summary(*arguments):
            run = subprocess.run([program(), "run", *arguments, "--json"], capture_output=True, check=True)
            return {key: json.loads(run.stdout)[key] for key in ("generation", "population", "digest")}

        for file in downloads.iterdir():
            assert summary(file, "-g", "0") == summary(tmp_path / "r.rle.gz", "-g", "3")


def test_patterns_are_pasted_picked_and_dropped(page, tmp_path):
    with served("serve", "--paused") as server:
        page.open(at(server.address, NEAR))
        page.act("paste")
        page.press("bo$2bo$4o!", Keys.CONTROL, "ax")
        page.press(Keys.ESCAPE)
        page.press(Keys.CONTROL, "v")
        page.mouse("Moved", page.place_of((-6, 3), NEAR))
        pasted = moved(GLIDER | {(3, 2)}, -8, 2)
        eventually(lambda: DARK not in page.colours([page.place_of(cell, NEAR) for cell in pasted]))
        assert page.text("#population") == "0"
        page.drag(page.place_of((-6, 3), NEAR))
        eventually(lambda: page.cells(NEAR), pasted)

        page.press("p")
        page.press("smallest glider")
        page.find("li:not([hidden]) [data-pattern=glider] + button").click()
        page.drag(page.place_of((6, 1), NEAR))
        eventually(lambda: page.cells(NEAR), pasted | moved(GLIDER, 5, 0))

        def drop(name, cells):
            (tmp_path / name).write_text(rle(cells))
            for kind in ("dragEnter", "dragOver", "drop"):
                page.devtools("Input.dispatchDragEvent", type=kind, x=500, y=300,
                              data={"items": [], "files": [str(tmp_path / name)], "dragOperationsMask": 1})
            eventually(lambda: page.shows("#replace-dialog"))

        drop("declined.rle", GLIDER)
        page.find("#replace-dialog .close").click()
        drop("unanswered.rle", GLIDER)
        assert page.text("#population") == "11"
        drop("last.rle", R_PENTOMINO)
        page.find("#replace-dialog .primary").click()
        page.wait_for("#name", "last.rle")
        eventually(lambda: page.cells(page.view()), R_PENTOMINO)

        page.act("patterns")
        page.press(Keys.BACKSPACE)
        page.find("[data-pattern=pulsar]").click()
        page.wait_for("#name", "Pulsar")


def test_the_rule_the_grid_a_soup_and_the_theme_are_chosen(page):
    with served("serve", "--paused") as server:
        page.open(at(server.address, NEAR))
        page.press("r")
        page.press("Nonsense", Keys.ENTER)
        eventually(lambda: "Nonsense" in page.text("#rule-dialog .problem"))
        page.find("#rule-text").clear()
        page.find("#rule-text").send_keys("B36/S23:T20,20", Keys.ENTER)
        eventually(lambda: page.text("#rule").startswith("B36/S23") and not page.shows("dialog"))
        sides = [page.place_of((x, 0), NEAR) for x in (-11, -10, 9, 10)]
        eventually(lambda: page.colours(sides), [OUTSIDE, DARK, DARK, OUTSIDE])

        page.press("c")
        eventually(lambda: page.colours(sides[1:2]), [LIGHT])
        page.driver.refresh()
        eventually(lambda: page.colours(sides[1:2]), [LIGHT])
        page.script("localStorage.clear()")  # A later server may get the same port.

        page.press("n")
        page.press("8", Keys.TAB, "6", Keys.TAB, "100", Keys.ENTER)
        page.wait_for("#population", "48")


def test_hexagons_and_states_are_drawn_where_they_are_clicked(page):
    with served("serve", "--rule", "B2/S34H", "--paused") as server:
        page.open(at(server.address, NEAR))
        cells = {(0, 0), (3, -5), (-4, 6)}
        for cell in cells:
            x, y = page.place_of(cell, NEAR, hexagonal=True)
            page.drag((x, y - 9))  # In the hexagon's top corner, which reaches into the row above.
        eventually(lambda: page.cells(NEAR, hexagonal=True), cells)

    with served("serve", "--rule", "WireWorld", "--paused") as server:
        page.open(at(server.address, NEAR))
        for state in (1, 3):
            swatch = page.find(f".swatch:nth-child({state})")
            swatch.click()
            page.drag(page.place_of((state, 0), NEAR))
            colour = tuple(map(int, re.findall(r"\d+", swatch.value_of_css_property("background-color"))[:3]))
            eventually(lambda: page.colours([page.place_of((state, 0), NEAR)]), [colour])


def test_the_page_reconnects_and_shows_what_it_missed(page, serving):
    with serving(rle(GLIDER)) as server, closing(Relay(server.port)) as relay:
        page.open(at(relay.address_for(server.address), NEAR))
        eventually(lambda: page.cells(NEAR), GLIDER)
        relay.cut()
        eventually(lambda: "Reconnecting" in page.text("#connection"))
        page.press(" ")
        eventually(lambda: "no connection" in page.text(".notice.error"))
        assert page.cells(NEAR) == GLIDER

        first_tab = page.driver.current_window_handle
        page.driver.switch_to.new_window()
        page.open(server.address)
        page.press("  ")
        page.wait_for("#generation", "2")
        page.driver.close()
        page.driver.switch_to.window(first_tab)

        relay.mend()
        eventually(lambda: page.cells(NEAR), after(GLIDER, 2))
        assert not page.shows("#connection")
        page.press(" ")
        eventually(lambda: page.cells(NEAR), after(GLIDER, 3))

        server.stop()
        eventually(lambda: "warplife has ended" in page.text("#connection"))
        assert page.cells(NEAR) == after(GLIDER, 3)


def test_markup_in_a_name_and_in_comments_stays_text(page, serving):
    name, comment = '<b id="made">Bold</b> & <i>', "</p><h1 id='made'>&lt;"
    with serving(rle(GLIDER, comments=f"#N {name}\n#C {comment}\n")) as server:
        page.open(server.address)
        page.press("i")
        assert (page.text("#name"), page.text("#about-title")) == (name, name)
        assert comment in page.text("#about-notes")
        assert name in page.driver.title
        assert page.script("return document.querySelector('#made')") is None


def test_a_watcher_has_a_camera_and_no_way_to_edit(page, serving):
    with serving(rle(GLIDER)) as server:
        page.open(at(server.watch_address, NEAR))
        eventually(lambda: page.cells(NEAR), GLIDER)
        page.act("menu")
        offered = page.script("""return [...document.querySelectorAll("[data-action]")]
            .filter((button) => button.checkVisibility()).map((button) => button.dataset.action)""")
        assert set(offered) == {"menu", "follow", "fit", "zoomIn", "zoomOut", "help", "downloadRle",
                                "downloadMacrocell", "link", "about", "nextTheme", "trails", "gridLines"}
        assert not page.find("#scrubber").is_enabled()
        page.press(Keys.ESCAPE)
        page.drag((500, 300))
        page.press("d ")
        page.drag((500, 300), (532, 300))
        panned = View(Fraction(-2), Fraction(0), 4)
        eventually(page.view, panned)
        eventually(lambda: page.cells(panned), GLIDER)
        assert (page.text("#generation"), page.texts(".notice")) == ("0", [])


def test_the_keyboard_reaches_every_control_and_each_has_a_name(page, serving):
    with serving(rle(GLIDER)) as server:
        page.open(server.address)
        page.press(" ")
        page.wait_for("#generation", "1")
        page.script("window.reached = []; addEventListener('focusin', ({target}) => reached.push(target))")
        controls = len(page.texts(".panel :is(button, input)"))
        page.press(Keys.TAB * controls)
        assert page.script("return new Set(reached.filter((node) => node.closest('.panel'))).size") == controls
        names = [node["name"]["value"] for node in page.devtools("Accessibility.getFullAXTree")["nodes"]
                 if node["role"]["value"] in ("button", "slider")]
        assert len(names) == controls and "" not in names
        assert {"Menu", "Draw", "Generation", "Run", "Faster", "Zoom out"} <= set(names)
        # Enter belongs to a button that has the focus, and does not also run the board.
        page.find("[data-action=generationBack]").send_keys(Keys.ENTER)
        page.wait_for("#generation", "0")
        assert page.find("[data-action=runOrPause]").accessible_name == "Run"


def test_fingers_draw_pinch_and_pan_on_a_sharp_phone(page):
    with served("serve", "--paused") as server:
        page.open(at(server.address, NEAR), PHONE)
        page.touch([page.place_of((1, 0), NEAR)])
        page.touch([page.place_of((2, 1), NEAR)])
        page.touch([page.place_of((0, 2), NEAR)], [page.place_of((2, 2), NEAR)])
        eventually(lambda: page.cells(NEAR), GLIDER)
        x, y = page.place_of((1, 0), NEAR)
        across = page.colours([(x + (step + 0.5) / 3, y) for step in range(-40, 40)])
        assert across.count(ALIVE) == 47  # 48 of the screen's own pixels, less a grid line.

        page.touch([(155, 390), (235, 390)], [(135, 390), (255, 390)], [(115, 390), (275, 390)])
        pinched = View(Fraction(0), Fraction(0), 5)
        eventually(page.view, pinched)
        page.act("moveTool")
        page.touch([(200, 300)], [(168, 236)])
        panned = View(Fraction(1), Fraction(2), 5)
        eventually(page.view, panned)
        eventually(lambda: page.cells(panned), GLIDER)
        assert page.text("#population") == "5"

        boxes = page.script("""return [...document.querySelectorAll(".panel button")]
            .filter((button) => button.checkVisibility()).map((button) => {
                const {x, y, width, height} = button.getBoundingClientRect();
                const topmost = document.elementFromPoint(x + width - 9, y + height / 2);
                return [button.dataset.action, button.contains(topmost)];
            })""")
        assert [action for action, is_reached in boxes if not is_reached] == []


def test_a_search_shows_its_census_as_it_grows(page):
    with served("search", "--root", "<b>_", "--threads", "1", "--backend", "cpu", "--serve") as server:
        page.open(server.address)
        eventually(lambda: page.number("#soups") > 100)
        soups = page.number("#soups")
        eventually(lambda: page.number("#soups") > soups)
        assert "root <b>_" in page.text("#search-subject")
        server.stop()
        eventually(lambda: "The search has ended" in page.text("#connection"))
        assert f"{page.text('#soups')} soups" in server.output + server.errors
        counts = [int(text.replace(",", "")) for text in page.texts("#common .number span, #rare .number span")]
        assert counts == sorted(counts, reverse=True)
        assert set(page.texts("#common tbody th code")[:2]) == {"xs4_33", "xp2_7"}
        assert all(soup.startswith("<b>_") for soup in page.texts("#common tbody .soup"))
        cells = [path.count("M") for path in page.script(
            "return [...document.querySelectorAll('#common path')].map((path) => path.getAttribute('d'))")]
        assert sorted(cells[:2]) == [3, 4]


@pytest.mark.skipif(not has_mpi(), reason="needs warplife-mpi and mpirun")
def test_choosing_a_rank_goes_to_its_board(page):
    with served("run", "--soup", "2048x2048", "--grid", "torus", "-g", "1e12", "--backend", "cpu", "--threads", "1",
                "--serve", ranks=4) as server:
        page.open(server.address)
        eventually(lambda: page.texts(".rank :first-child"), [f"Rank {rank}" for rank in range(4)])
        total, *shares = (int(text.replace(",", "")) for text in page.texts("#population, .rank :nth-child(2)"))
        assert sum(shares) == total
        eventually(lambda: not any(text.startswith("0 ") for text in page.texts(".rank :nth-child(4)")))
        assert not page.shows("#tools, #playback")

        summary, ranks, transport = (page.find(panel).rect for panel in ("#summary", "#ranks", "#transport"))
        room_left, room_right, room_bottom = summary["x"] + summary["width"], ranks["x"], transport["y"]

        def is_outlined_and_fitted(rank):
            """Where the job's log says that its board is."""
            listed = re.search(rf"rank {rank}: ([\d,]+) x ([\d,]+) at \((-?\d+), (-?\d+)\)", server.errors)
            width, height, x, y = (int(number.replace(",", "")) for number in listed.groups())
            view = page.view()
            (left, top), (right, bottom) = page.place_of((x, y), view), page.place_of((x + width, y + height), view)
            across, down = (left + right) / 2, (top + bottom) / 2
            fills = max((right - left) / (room_right - room_left), (bottom - top) / room_bottom) > 0.85
            centred = abs(across - (room_left + room_right) / 2) < 3 and abs(down - room_bottom / 2) < 3
            sides = [(left, down), (right, down), (across, top), (across, bottom)]
            return fills and centred and page.colours(sides) == [ACCENT] * 4

        for rank in (0, 3):
            page.find(f".rank:nth-child({rank + 1})").click()
            eventually(lambda: is_outlined_and_fitted(rank))
