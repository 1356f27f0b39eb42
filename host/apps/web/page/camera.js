// Where the page is on the board. The arithmetic is that of host/services/session/camera.cpp and hexagons.hpp.
// Pixels here are those of the `view` command, counted from the top-left corner.

import {bigMax, bigMin, clamp} from "./numbers.js";

export const FRACTION_BITS = 20n;
/** Between the flat sides of a hexagon, in rows. */
export const HEXAGON_WIDTH = 2 / Math.sqrt(3);

const UNITS = 2 ** Number(FRACTION_BITS);
const HALF_CELL = 1n << (FRACTION_BITS - 1n);
const FAR_PIXELS = 1e9;

/**
 * Far out, a pixel is more cells than a double can count. This many low bits are then left out of the arithmetic.
 * @param {number} zoom
 */
const droppedBits = (zoom) => Math.max(0, Math.floor(-zoom) - 20);

/** @type {(pixels: number, zoom: number) => bigint} */
function pixelsToUnits(pixels, zoom) {
  const dropped = droppedBits(zoom);
  return BigInt(Math.round(pixels * UNITS * 2 ** (-zoom - dropped))) << BigInt(dropped);
}

/** @type {(units: bigint, zoom: number) => number} */
function unitsToPixels(units, zoom) {
  const dropped = droppedBits(zoom);
  return clamp((Number(units >> BigInt(dropped)) / UNITS) * 2 ** (zoom + dropped), -FAR_PIXELS, FAR_PIXELS);
}

/** @type {(x: bigint, y: bigint) => Spot} */
export const cornerOf = (x, y) => ({x: x << FRACTION_BITS, y: y << FRACTION_BITS});
/** @type {(cell: Cell) => Spot} */
export const middleOf = ({x, y}) => ({x: (x << FRACTION_BITS) + HALF_CELL, y: (y << FRACTION_BITS) + HALF_CELL});
/** @type {(spot: Spot) => Cell} */
const squareOf = ({x, y}) => ({x: x >> FRACTION_BITS, y: y >> FRACTION_BITS});
/** @type {(rect: WireRect) => Rect} */
export const rectOf = ([x, y, width, height]) =>
  ({x: BigInt(x), y: BigInt(y), width: BigInt(width), height: BigInt(height)});

/**
 * The cell whose hexagon holds a place, which is counted in cells from the middle of the cell (0, 0).
 * @type {(x: number, y: number) => number[]}
 */
function nearestHexagon(x, y) {
  // x, y and y - x count the hexagons along the three axes. Round all three, and drop the one that moved most.
  const axes = [x, y, y - x];
  const [column, row, across] = axes.map(Math.round);
  const [xMoved, yMoved, acrossMoved] = axes.map((axis) => Math.abs(axis - Math.round(axis)));
  if (acrossMoved >= xMoved && acrossMoved >= yMoved) return [column, row];
  return xMoved > yMoved ? [row - across, row] : [column, column + across];
}

/** A value that never changes. */
export class Camera {
  /** @param {{centre: Spot, zoom: number, width: number, height: number, hexagonal: boolean}} fields */
  constructor({centre, zoom, width, height, hexagonal}) {
    /** @readonly */ this.centre = centre;
    /** @readonly */ this.zoom = zoom;
    /** @readonly */ this.width = width;
    /** @readonly */ this.height = height;
    /** @readonly */ this.hexagonal = hexagonal;
  }

  /**
   * @param {Partial<ConstructorParameters<typeof Camera>[0]>} changes
   * @returns {Camera}
   */
  with(changes) {
    return new Camera({...this, ...changes});
  }

  /** @returns {Pixel} */
  get middle() {
    return {x: this.width / 2, y: this.height / 2};
  }

  /**
   * @param {Pixel} pixel
   * @returns {Spot}
   */
  spotAt(pixel) {
    const down = pixel.y - this.height / 2;
    const across = pixel.x - this.width / 2;
    const right = this.hexagonal ? across / HEXAGON_WIDTH + down / 2 : across;
    return {x: this.centre.x + pixelsToUnits(right, this.zoom), y: this.centre.y + pixelsToUnits(down, this.zoom)};
  }

  /**
   * The cell that is drawn there.
   * @param {Pixel} pixel
   * @returns {Cell}
   */
  cellAt(pixel) {
    const spot = this.spotAt(pixel);
    const cell = squareOf(spot);
    if (!this.hexagonal) return cell;
    const middle = middleOf(cell);
    const [x, y] = nearestHexagon(Number(spot.x - middle.x) / UNITS, Number(spot.y - middle.y) / UNITS);
    return {x: cell.x + BigInt(x), y: cell.y + BigInt(y)};
  }

  /**
   * A place very far off the screen is clamped to a moderate distance on the same side.
   * @param {Spot} spot
   * @returns {Pixel}
   */
  pixelOf(spot) {
    const right = spot.x - this.centre.x;
    const down = spot.y - this.centre.y;
    const x = this.hexagonal
      ? unitsToPixels(right - down / 2n, this.zoom) * HEXAGON_WIDTH
      : unitsToPixels(right, this.zoom);
    return {x: this.width / 2 + x, y: this.height / 2 + unitsToPixels(down, this.zoom)};
  }

  /**
   * The cells on the screen, and a margin around them.
   * @returns {Rect}
   */
  visibleCells() {
    const first = squareOf(this.spotAt({x: -8, y: -8}));
    const last = squareOf(this.spotAt({x: this.width + 8, y: this.height + 8}));
    return {x: first.x - 1n, y: first.y - 1n, width: last.x - first.x + 3n, height: last.y - first.y + 3n};
  }

  /**
   * The corners of what `visibleCells` has of `rect`, clockwise from the top left. There are none if it has nothing.
   * @param {Rect} rect
   * @returns {Pixel[]}
   */
  outlineOf(rect) {
    const visible = this.visibleCells();
    const left = bigMax(rect.x, visible.x);
    const top = bigMax(rect.y, visible.y);
    const right = bigMin(rect.x + rect.width, visible.x + visible.width);
    const bottom = bigMin(rect.y + rect.height, visible.y + visible.height);
    if (left >= right || top >= bottom) return [];
    const corners = [cornerOf(left, top), cornerOf(right, top), cornerOf(right, bottom), cornerOf(left, bottom)];
    return corners.map((corner) => this.pixelOf(corner));
  }

  /**
   * Sets the zoom, and puts `spot` at `pixel`.
   * @param {Spot} spot
   * @param {Pixel} pixel
   * @param {number} zoom
   */
  pinned(spot, pixel, zoom) {
    return this.with({centre: spot, zoom}).panned(pixel.x - this.width / 2, pixel.y - this.height / 2);
  }

  /**
   * Moves the board on the screen.
   * @param {number} right
   * @param {number} down
   */
  panned(right, down) {
    return this.with({centre: this.spotAt({x: this.width / 2 - right, y: this.height / 2 - down})});
  }
}
