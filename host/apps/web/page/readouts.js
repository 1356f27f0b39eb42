// The board's name and numbers, at the top of the page and in the status line.

import {element, setText} from "./dom.js";
import {countText, rateText, scaleText} from "./numbers.js";

/**
 * Shows a number that may be too long for its place. Pointing at it shows all its digits.
 * @param {string} id
 * @param {Big} value
 */
function showCount(id, value) {
  setText(id, countText(value, 12));
  const title = value.length > 12 ? countText(value, 200) : "";
  if (element(id).title !== title) element(id).title = title;
}

/** @param {import("./store.js").Store} store */
export function keepReadouts(store) {
  store.on("board", (board) => {
    const name = board.name || "Untitled";
    document.title = `${name} – warplife`;
    setText("name", name);
    setText("rule", board.rule);
    setText("backend", board.backend);
  });
  store.on("status", (status) => {
    showCount("generation", status.generation);
    showCount("population", status.population);
    setText("rate", rateText(status.rate));
  });
  store.on("clients", (clients) => setText("clients", clients > 1 ? `${clients} connected` : ""));
}

/**
 * @param {import("./camera.js").Camera} camera
 * @param {Pixel?} pointer
 */
export function showPlace(camera, pointer) {
  setText("scale", scaleText(camera.zoom));
  element("place").hidden = !pointer;
  if (!pointer) return;
  const {x, y} = camera.cellAt(pointer);
  setText("x", countText(x));
  setText("y", countText(y));
}
