// Draws the board: the last frame under the present camera, grid lines, the edge of a bounded grid, and overlays.
// Lengths here are in pixels of the canvas.

import {cornerOf, middleOf, rectOf} from "./camera.js";
import {canvas, contextOf} from "./dom.js";
import {addHexagon, drawHexagonLines, drawSlanted, HEXAGON_SIDE} from "./hexagons.js";
import {clamp} from "./numbers.js";
import {Picture} from "./picture.js";

/** A frame whose samples have grown larger than this under the camera shows nothing of use. */
const LARGEST_SAMPLE = 4096;

/**
 * Rounds to a pixel. The bias makes a place halfway between two go the same way in every frame.
 * @param {number} place
 */
const snapped = (place) => Math.floor(place + 0.501);

export class Painter {
  context = contextOf(canvas("board"), {alpha: false});

  #picture = new Picture();
  #store;
  #viewport;
  #looks;

  /**
   * @param {import("./store.js").Store} store
   * @param {import("./viewport.js").Viewport} viewport
   * @param {import("./looks.js").Looks} looks
   */
  constructor(store, viewport, looks) {
    this.#store = store;
    this.#viewport = viewport;
    this.#looks = looks;
  }

  /** The pixels to a CSS pixel. */
  get density() {
    return this.#viewport.density * this.#viewport.scale;
  }

  draw() {
    const {context} = this;
    const {board, colours, frame, status, playback} = this.#store.latest;
    const {theme, trails, gridLines} = this.#looks;
    context.fillStyle = theme.background;
    context.fillRect(0, 0, context.canvas.width, context.canvas.height);
    if (!board || !colours || !frame || !status) return;
    const {palette} = colours[theme.name];
    // Word of a pause may come before the last frames of the run, whose rate is not yet 0.
    const running = Boolean(playback?.running) || status.rate > 0;
    const generation = BigInt(status.generation);
    this.#picture.update({frame, board, generation, running, theme, palette, trails}, this.#store.samples);
    this.#drawPicture(frame);
    if (gridLines) this.#drawGridLines();
    this.#drawOutside(rectOf(board.grid_rect));
  }

  /**
   * The outline of the part of `rect` that is near the screen.
   * @param {Rect} rect
   */
  outline(rect) {
    const {camera, scale} = this.#viewport;
    const corners = camera.outlineOf(rect).map(({x, y}) => ({x: snapped(x * scale), y: snapped(y * scale)}));
    const path = new Path2D();
    for (const {x, y} of corners) path.lineTo(x, y);
    path.closePath();
    return {path, corners};
  }

  /**
   * Lays a see-through colour over cells.
   * @param {Iterable<Cell>} cells
   * @param {Colour} colour
   */
  tint(cells, colour) {
    const {context} = this;
    const side = Math.max(1, this.#sideOf(0));
    context.beginPath();
    for (const cell of cells) {
      const {x, y} = this.#pixelOf(middleOf(cell));
      if (this.#viewport.camera.hexagonal) addHexagon(context, x, y, side);
      else context.rect(snapped(x - side / 2), snapped(y - side / 2), side, side);
    }
    context.fillStyle = `${colour}99`;
    context.fill();
  }

  /** @param {Spot} spot */
  #pixelOf(spot) {
    const {camera, scale} = this.#viewport;
    const {x, y} = camera.pixelOf(spot);
    return {x: x * scale, y: y * scale};
  }

  /**
   * The side of a square of 2^level cells.
   * @param {number} level
   */
  #sideOf(level) {
    const side = 2 ** (this.#viewport.camera.zoom + level) * this.#viewport.scale;
    return side > 0.5 && Math.abs(side - Math.round(side)) < 1e-6 ? Math.round(side) : side;
  }

  /** @param {Frame} frame */
  #drawPicture(frame) {
    const {context} = this;
    const level = BigInt(frame.level);
    const origin = this.#pixelOf(cornerOf(BigInt(frame.x) << level, BigInt(frame.y) << level));
    const side = this.#sideOf(frame.level);
    if (side > LARGEST_SAMPLE) return;
    const {hexagonal} = this.#viewport.camera;
    // Small samples of uneven sizes would shimmer, and large ones that were blended would be blurred.
    context.imageSmoothingEnabled = side < 1.8 && (side !== 1 || hexagonal);
    if (hexagonal) {
      drawSlanted(context, this.#picture, origin, side);
    } else {
      context.drawImage(this.#picture.canvas, snapped(origin.x), snapped(origin.y), frame.width * side,
                        frame.height * side);
    }
  }

  #drawGridLines() {
    const {context} = this;
    const side = this.#sideOf(0);
    const strength = clamp((Math.log2(side / this.density) - 2) / 1.25, 0, 1);
    if (strength === 0) return;
    const {camera} = this.#viewport;
    const first = camera.visibleCells();
    context.globalAlpha = strength;
    if (camera.hexagonal) {
      const middle = this.#pixelOf(middleOf(first));
      if (side >= HEXAGON_SIDE) drawHexagonLines(context, middle, side, this.#looks.inked(0.09));
    } else {
      const corner = this.#pixelOf(cornerOf(first.x, first.y));
      const {width, height} = context.canvas;
      // Every tenth line is heavier.
      for (const heavy of [false, true]) {
        context.fillStyle = this.#looks.inked(heavy ? 0.115 : 0.055);
        for (let i = 0; i < first.width; ++i) {
          const x = Math.round(snapped(corner.x) + i * side) - 1;
          if (((first.x + BigInt(i)) % 10n === 0n) === heavy) context.fillRect(x, 0, 1, height);
        }
        for (let i = 0; i < first.height; ++i) {
          const y = Math.round(snapped(corner.y) + i * side) - 1;
          if (((first.y + BigInt(i)) % 10n === 0n) === heavy) context.fillRect(0, y, width, 1);
        }
      }
    }
    context.globalAlpha = 1;
  }

  /** @param {Rect} grid A side of 0 has no end. */
  #drawOutside(grid) {
    if (grid.width === 0n && grid.height === 0n) return;
    const {context} = this;
    const visible = this.#viewport.camera.visibleCells();
    const {x, width} = grid.width > 0n ? grid : visible;
    const {y, height} = grid.height > 0n ? grid : visible;
    const {path} = this.outline({x, y, width, height});
    const outside = new Path2D(path);
    outside.rect(0, 0, context.canvas.width, context.canvas.height);
    context.save();
    context.clip(outside, "evenodd");
    context.fillStyle = this.#looks.theme.outside;
    context.fillRect(0, 0, context.canvas.width, context.canvas.height);
    context.strokeStyle = this.#looks.inked(0.3);
    context.lineWidth = 2;
    context.stroke(path);
    context.restore();
  }
}
