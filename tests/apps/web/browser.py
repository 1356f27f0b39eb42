"""Drives the page in Debian's headless Chromium, and reads what a user would see."""

import base64
import io
import math
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from typing import Any
from urllib.parse import parse_qs, urlsplit

from PIL import Image
from selenium import webdriver
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.by import By
from selenium.webdriver.remote.webelement import WebElement

from served import PATIENCE

CHROMIUM = Path("/usr/bin/chromium")
DRIVER = Path("/usr/bin/chromedriver")
FLAGS = [
    "--headless=new", "--disable-gpu", "--disable-dev-shm-usage", "--disable-extensions", "--no-proxy-server",
    "--no-sandbox",  # The sandbox cannot start as root, or in most containers. Only our own page is opened.
    "--disable-background-networking", "--disable-component-update", "--disable-sync",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]

Cell = tuple[int, int]
Colour = tuple[int, int, int]
Place = tuple[float, float]  # In CSS pixels.


@dataclass(frozen=True)
class Screen:
    width: int
    height: int
    density: int = 1
    touch: bool = False


DESKTOP = Screen(1000, 700)
PHONE = Screen(390, 780, density=3, touch=True)


@dataclass(frozen=True)
class View:
    """As in the fragment of the page's address."""
    x: Fraction
    y: Fraction
    zoom: float


def eventually(read: Callable[[], Any], wanted: Any = True) -> None:
    start = time.monotonic()
    while (found := read()) != wanted:
        waited = time.monotonic() - start
        assert waited < PATIENCE, f"waited for {wanted!r}, but found {found!r}"
        time.sleep(min(0.02 + waited / 2, 1))  # Each look takes processor time from what it waits for.


@contextmanager
def chromium() -> Iterator[webdriver.Chrome]:
    options = webdriver.ChromeOptions()
    options.binary_location = str(CHROMIUM)
    for flag in FLAGS:
        options.add_argument(flag)
    options.set_capability("goog:loggingPrefs", {"browser": "SEVERE"})
    # With the driver's path given, selenium looks for none on the network.
    with webdriver.Chrome(options, webdriver.ChromeService(str(DRIVER))) as driver:
        yield driver


class Page:
    def __init__(self, driver: webdriver.Chrome) -> None:
        self.driver = driver
        self.screen = DESKTOP

    def devtools(self, method: str, **parameters: Any) -> Any:
        return self.driver.execute_cdp_cmd(method, parameters)

    def script(self, source: str, *arguments: Any) -> Any:
        return self.driver.execute_script(source, *arguments)

    def resize(self, screen: Screen) -> None:
        self.screen = screen
        self.devtools("Emulation.setDeviceMetricsOverride", width=screen.width, height=screen.height,
                      deviceScaleFactor=screen.density, mobile=screen.touch)
        self.devtools("Emulation.setTouchEmulationEnabled", enabled=screen.touch)

    def open(self, address: str, screen: Screen = DESKTOP) -> None:
        self.driver.get("about:blank")
        self.resize(screen)
        self.driver.get(address)
        eventually(lambda: self.text("#generation, #search-time") != "")

    def errors(self) -> list[str]:
        """What the browser has logged since the last call, such as exceptions and what the page's policy blocked."""
        log = self.driver.get_log("browser")  # type: ignore[no-untyped-call]
        return [entry["message"] for entry in log if entry["source"] != "network"]

    def find(self, selector: str) -> WebElement:
        return self.driver.find_element(By.CSS_SELECTOR, selector)

    def texts(self, selector: str) -> list[str]:
        """Of the elements that can be seen."""
        return list(self.script("""return [...document.querySelectorAll(arguments[0])]
            .filter((node) => node.checkVisibility()).map((node) => node.textContent)""", selector))

    def text(self, selector: str) -> str:
        return "".join(self.texts(selector))

    def shows(self, selector: str) -> bool:
        return bool(self.texts(selector))

    def number(self, selector: str) -> int:
        return int(self.text(selector).replace(",", ""))

    def wait_for(self, selector: str, text: str) -> None:
        eventually(lambda: self.text(selector), text)

    def press(self, *keys: str) -> None:
        """Ctrl is held down from where it comes to the end."""
        actions = ActionChains(self.driver)
        for key in keys:
            (actions.key_down if key == Keys.CONTROL else actions.send_keys)(key)
        if Keys.CONTROL in keys:
            actions.key_up(Keys.CONTROL)
        actions.perform()

    def act(self, action: str) -> None:
        """Clicks the button of an action, in the menu if no panel has one."""
        button = f"[data-action={action}]"
        if not self.shows(button):
            self.find("[data-action=menu]").click()
        next(each for each in self.driver.find_elements(By.CSS_SELECTOR, button) if each.is_displayed()).click()

    def mouse(self, kind: str, place: Place, **more: Any) -> None:
        self.devtools("Input.dispatchMouseEvent", type=f"mouse{kind}", x=place[0], y=place[1], **more)

    def drag(self, *places: Place) -> None:
        """With one place, it is a click. The moves are dated a second apart, so that the board is not thrown."""
        start = time.time() - len(places)
        self.mouse("Pressed", places[0], button="left", clickCount=1, timestamp=start)
        for index, place in enumerate(places[1:], 1):
            self.mouse("Moved", place, button="left", timestamp=start + index)
        self.mouse("Released", places[-1], button="left", clickCount=1, timestamp=start + len(places))

    def touch(self, *moments: list[Place]) -> None:
        """Each moment has a place for each finger."""
        for index, fingers in enumerate(moments):
            self.devtools("Input.dispatchTouchEvent", type="touchMove" if index else "touchStart",
                          touchPoints=[{"id": finger, "x": x, "y": y} for finger, (x, y) in enumerate(fingers)])
        self.devtools("Input.dispatchTouchEvent", type="touchEnd", touchPoints=[])

    def view(self) -> View:
        eventually(lambda: "zoom=" in self.driver.current_url)
        fields = parse_qs(urlsplit(self.driver.current_url).fragment)
        return View(Fraction(fields["x"][0]), Fraction(fields["y"][0]), float(fields["zoom"][0]))

    def place_of(self, cell: Cell, view: View, hexagonal: bool = False) -> Place:
        """The middle of a cell."""
        right, down = float(cell[0] - view.x) + 0.5, float(cell[1] - view.y) + 0.5
        if hexagonal:
            right = (right - down / 2) * 2 / math.sqrt(3)
        return self.screen.width / 2 + right * 2**view.zoom, self.screen.height / 2 + down * 2**view.zoom

    def screenshot(self) -> Image.Image:
        shot = self.devtools("Page.captureScreenshot", optimizeForSpeed=True)
        return Image.open(io.BytesIO(base64.b64decode(shot["data"]))).convert("RGB")

    def colours(self, places: list[Place]) -> list[Colour]:
        """Those of the board, whatever panels lie over it."""
        found = self.script("""const [places] = arguments, canvas = document.getElementById("board");
            const {data, width} = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
            return places.map((place) => place.map((length) => Math.floor(length * devicePixelRatio)))
                .map(([x, y]) => 4 * (y * width + x))
                .map((at) => [data[at], data[at + 1], data[at + 2]])""", places)
        return [(red, green, blue) for red, green, blue in found]

    def cells(self, view: View, hexagonal: bool = False) -> set[Cell]:
        """The live cells that the dark theme's pixels show, in the biggest square about the middle, up to 60 wide.
        They are pale or green. Trails are purple, and a stroke that is on its way is dimmer."""
        reach = min(30, int(min(self.screen.width, self.screen.height) / 2**view.zoom / (4 if hexagonal else 2)) - 1)
        near = [(math.floor(view.x) + x, math.floor(view.y) + y)
                for x in range(-reach, reach) for y in range(-reach, reach)]
        colours = self.colours([self.place_of(cell, view, hexagonal) for cell in near])
        return {cell for cell, (red, green, _) in zip(near, colours) if green > 200 and red > 90}
