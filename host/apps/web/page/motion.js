// The camera in motion: zooms and flights that ease to their end, and the glide after a throw. Times are in
// milliseconds, as `performance.now` gives them.

import {clamp} from "./numbers.js";

/** @typedef {import("./camera.js").Camera} Camera */

const ZOOM_TIME = 160;
const FLIGHT_TIME = 300;
/** A glide covers all but 1/e of its way in this time. */
export const GLIDE_TIME = 120;

const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");

/** @type {(from: number, to: number, share: number) => number} */
const mix = (from, to, share) => from * (1 - share) + to * share;

export class Motion {
  /**
   * It takes `spot` from one pixel to another while the zoom changes.
   * @type {{spot: Spot, from: Pixel, to: Pixel, fromZoom: number, toZoom: number, start: number, time: number}?}
   */
  #flight = null;
  /** The pixels that are left to glide. */
  #glide = {x: 0, y: 0};
  #glidedAt = 0;

  /** @param {Camera} camera */
  constructor(camera) {
    this.camera = camera;
  }

  get moving() {
    return this.#flight !== null || this.#glide.x !== 0 || this.#glide.y !== 0;
  }

  get finalZoom() {
    return this.#flight?.toZoom ?? this.camera.zoom;
  }

  /** @param {Camera} camera */
  jump(camera) {
    this.camera = camera;
    this.#flight = null;
    this.#glide = {x: 0, y: 0};
  }

  /** Goes at once to where the flight in hand would end. */
  land() {
    const flight = this.#flight;
    this.jump(flight ? this.camera.pinned(flight.spot, flight.to, flight.toZoom) : this.camera);
  }

  /** @param {Camera} to */
  fly(to) {
    const {x, y} = this.camera.pixelOf(to.centre);
    const from = {x: clamp(x, -2 * to.width, 3 * to.width), y: clamp(y, -2 * to.height, 3 * to.height)};
    this.#begin(to.centre, from, to.middle, to.zoom, FLIGHT_TIME);
  }

  /**
   * @param {number} zoom
   * @param {Pixel} pixel It keeps its place on the board.
   */
  zoomTo(zoom, pixel) {
    this.#begin(this.camera.spotAt(pixel), pixel, pixel, zoom, ZOOM_TIME);
  }

  /**
   * @param {number} right
   * @param {number} down
   */
  glide(right, down) {
    const left = this.#glide;
    this.land();
    this.#glide = {x: left.x + right, y: left.y + down};
    this.#glidedAt = performance.now();
  }

  /** @param {number} now */
  tick(now) {
    const flight = this.#flight;
    if (flight) {
      const left = reducedMotion.matches ? 0 : clamp(1 - (now - flight.start) / flight.time, 0, 1);
      const done = 1 - left ** 3;
      const pixel = {x: mix(flight.from.x, flight.to.x, done), y: mix(flight.from.y, flight.to.y, done)};
      this.camera = this.camera.pinned(flight.spot, pixel, mix(flight.fromZoom, flight.toZoom, done));
      if (left === 0) this.#flight = null;
    } else if (this.moving) {
      const {x, y} = this.#glide;
      const ends = reducedMotion.matches || Math.hypot(x, y) < 0.5;
      const kept = ends ? 0 : Math.exp(-Math.max(0, now - this.#glidedAt) / GLIDE_TIME);
      this.camera = this.camera.panned(x * (1 - kept), y * (1 - kept));
      this.#glide = {x: x * kept, y: y * kept};
      this.#glidedAt = now;
    }
  }

  /**
   * @param {Spot} spot
   * @param {Pixel} from
   * @param {Pixel} to
   * @param {number} toZoom
   * @param {number} time
   */
  #begin(spot, from, to, toZoom, time) {
    this.jump(this.camera);
    this.#flight = {spot, from, to, fromZoom: this.camera.zoom, toZoom, start: performance.now(), time};
  }
}
