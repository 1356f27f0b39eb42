// Draws a picture of a hexagonal board. host/services/session/hexagons.hpp has the layout.

import {HEXAGON_WIDTH} from "./camera.js";
import {contextOf, make} from "./dom.js";

/** Rows of so many pixels are drawn one by one, each cell a brick; and from the second, each cell a hexagon. */
const BRICK_SIDE = 4;
export const HEXAGON_SIDE = 12;

/** From a hexagon's middle, in rows. */
const CORNERS = [[0, -2], [1, -1], [1, 1], [0, 2], [-1, 1], [-1, -1]].map(([x, y]) => [(x * HEXAGON_WIDTH) / 2, y / 3]);

/**
 * @param {CanvasPath} path
 * @param {number} x
 * @param {number} y
 * @param {number} side The pixels from one row to the next.
 */
export function addHexagon(path, x, y, side) {
  path.moveTo(x + CORNERS[5][0] * side, y + CORNERS[5][1] * side);
  for (const [right, down] of CORNERS) path.lineTo(x + right * side, y + down * side);
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {import("./picture.js").Picture} picture
 * @param {Pixel} origin Where the corner of the first sample goes.
 * @param {number} side
 */
export function drawSlanted(context, picture, origin, side) {
  const {width, height} = picture.canvas;
  const across = side * HEXAGON_WIDTH;
  if (side < BRICK_SIDE) {
    context.setTransform(across, 0, -across / 2, side, origin.x, origin.y);
    context.drawImage(picture.canvas, 0, 0);
    context.resetTransform();
    return;
  }
  const lastRow = Math.min(height - 1, (context.canvas.height - origin.y) / side + 1);
  for (let row = Math.max(0, Math.floor(-origin.y / side) - 1); row <= lastRow; ++row) {
    const left = origin.x - ((row + 0.5) / 2) * across;
    const top = origin.y + row * side;
    if (side < HEXAGON_SIDE) {
      const [from, to] = [Math.round(top), Math.round(top + side)];
      context.drawImage(picture.canvas, 0, row, width, 1, left, from, width * across, to - from);
      continue;
    }
    const lastColumn = Math.min(width - 1, (context.canvas.width - left) / across);
    for (let column = Math.max(0, Math.floor(-left / across)); column <= lastColumn; ++column) {
      const at = row * width + column;
      if (picture.pixels[at] === picture.background) continue;
      context.fillStyle = `rgb(${new Uint8Array(picture.pixels.buffer, 4 * at, 3).join()})`;
      context.beginPath();
      addHexagon(context, left + (column + 0.5) * across, top + side / 2, side);
      context.fill();
    }
  }
}

/**
 * Fills the screen with the lines between hexagons, by repeating a tile of two rows.
 * @param {CanvasRenderingContext2D} context
 * @param {Pixel} middle That of any cell near the screen.
 * @param {number} side
 * @param {Colour} colour
 */
export function drawHexagonLines(context, middle, side, colour) {
  const across = side * HEXAGON_WIDTH;
  const tile = Object.assign(make("canvas"), {width: Math.ceil(across), height: Math.ceil(2 * side)});
  const stretch = new DOMMatrix().scale(across / tile.width, (2 * side) / tile.height);
  const lines = contextOf(tile);
  lines.setTransform(stretch.inverse());
  for (const [x, y] of [[0, 0], [1, 0], [0.5, 1], [0, 2], [1, 2]]) addHexagon(lines, x * across, y * side, side);
  lines.strokeStyle = colour;
  lines.stroke();
  const pattern = /** @type {CanvasPattern} */ (context.createPattern(tile, "repeat"));
  pattern.setTransform(new DOMMatrix().translate(middle.x, middle.y).multiply(stretch));
  context.imageSmoothingEnabled = true;
  context.fillStyle = pattern;
  context.fillRect(0, 0, context.canvas.width, context.canvas.height);
}
