// What the mouse, a pen and fingers do on the board.

import {element} from "./dom.js";
import {GLIDE_TIME} from "./motion.js";

/** A press that moves fewer CSS pixels than this is a click. */
const CLICK_REACH = 6;
/** A throw's speed is taken over the last so many milliseconds of the drag. */
const THROW_TIME = 80;

/** @type {(a: Pixel, b: Pixel) => number} */
const distance = (a, b) => Math.hypot(a.x - b.x, a.y - b.y);
/** @type {(a: Pixel, b: Pixel) => Pixel} */
const halfway = (a, b) => ({x: (a.x + b.x) / 2, y: (a.y + b.y) / 2});

export class Gestures {
  /**
   * Where the mouse is, while it is over the board.
   * @type {Pixel?}
   */
  pointer = null;

  /**
   * The pointers that are down, by id.
   * @type {Map<number, Pixel>}
   */
  #down = new Map();
  /**
   * A "press" may yet become a click, a drag or a pinch. So a finger draws nothing until it moves or lifts.
   * @type {"none" | "press" | "pan" | "draw" | "pinch"}
   */
  #gesture = "none";
  #draws = false;
  #start = {x: 0, y: 0};
  /** @type {{time: number, pixel: Pixel}[]} */
  #track = [];
  #viewport;
  #editor;
  #redraw;

  /**
   * @param {import("./viewport.js").Viewport} viewport
   * @param {import("./editor.js").Editor} editor
   * @param {() => void} redraw
   */
  constructor(viewport, editor, redraw) {
    this.#viewport = viewport;
    this.#editor = editor;
    this.#redraw = redraw;
    const board = element("board");
    board.addEventListener("pointerdown", (event) => this.#press(event));
    board.addEventListener("pointermove", (event) => this.#move(event));
    board.addEventListener("pointerup", (event) => this.#release(event));
    board.addEventListener("pointercancel", (event) => this.#release(event));
    board.addEventListener("pointerleave", () => {
      this.pointer = null;
      redraw();
    });
    board.addEventListener("wheel", (event) => this.#wheel(event), {passive: false});
    board.addEventListener("contextmenu", (event) => event.preventDefault());
  }

  /** @param {PointerEvent} event */
  #press(event) {
    if (this.#down.size === 2) return;
    const pixel = this.#viewport.pixelOf(event);
    element("board").setPointerCapture(event.pointerId);
    this.#down.set(event.pointerId, pixel);
    if (this.#down.size === 2) {
      this.#editor.endStroke();
      this.#gesture = "pinch";
      return;
    }
    this.#gesture = "press";
    this.#start = pixel;
    this.#track = [];
    this.#draws = event.button === 0 && this.#editor.tool !== "move" && !this.#editor.placing;
    // A mere click leaves the camera following, unless it is to draw.
    if (this.#draws || !this.#viewport.following) this.#viewport.hold();
    if (this.#draws && event.pointerType !== "touch") this.#beginDrag();
  }

  #beginDrag() {
    this.#gesture = this.#draws ? "draw" : "pan";
    if (this.#draws) this.#editor.beginStroke(this.#start);
    else element("board").classList.add("panning");
  }

  /** @param {PointerEvent} event */
  #move(event) {
    const pixel = this.#viewport.pixelOf(event);
    if (event.pointerType !== "touch") this.pointer = pixel;
    this.#redraw();
    let before = this.#down.get(event.pointerId);
    if (!before) return;
    this.#down.set(event.pointerId, pixel);
    if (this.#gesture === "press") {
      if (distance(pixel, this.#start) < CLICK_REACH * this.#viewport.density) return;
      this.#beginDrag();
      before = this.#start;
    }
    if (this.#gesture === "draw") {
      this.#editor.extendStroke(pixel);
    } else if (this.#gesture === "pan") {
      this.#viewport.drag(before, pixel);
      this.#track = [...this.#recentTrack(event), {time: event.timeStamp, pixel}];
    } else if (this.#gesture === "pinch") {
      const other = [...this.#down.values()].find((place) => place !== pixel);
      if (!other) return;
      const octaves = Math.log2(Math.max(1, distance(pixel, other)) / Math.max(1, distance(before, other)));
      this.#viewport.drag(halfway(before, other), halfway(pixel, other), octaves);
    }
  }

  /** @param {PointerEvent} event */
  #release(event) {
    const [first, second] = this.#down.values();
    if (!this.#down.delete(event.pointerId)) return;
    const lifted = event.type === "pointerup";
    if (this.#gesture === "pinch" && second) {
      this.#viewport.settle(halfway(first, second));
    } else if (this.#gesture === "pan" && lifted) {
      this.#throw(event);
    } else if (this.#gesture === "press" && lifted && event.button === 0) {
      if (this.#draws) this.#editor.beginStroke(this.#start);
      else this.#editor.place(this.#start, event.shiftKey);
    }
    this.#editor.endStroke();
    element("board").classList.remove("panning");
    // The finger that is left after a pinch does nothing more.
    this.#gesture = "none";
  }

  /** @param {PointerEvent} event */
  #recentTrack(event) {
    return this.#track.filter(({time}) => time >= event.timeStamp - THROW_TIME);
  }

  /** @param {PointerEvent} event */
  #throw(event) {
    const track = this.#recentTrack(event);
    if (track.length < 3) return;
    const [first, last] = [track[0], track[track.length - 1]];
    const span = last.time - first.time;
    if (span <= THROW_TIME / 3) return;
    const reach = GLIDE_TIME / span;
    this.#viewport.glide((last.pixel.x - first.pixel.x) * reach, (last.pixel.y - first.pixel.y) * reach);
  }

  /** @param {WheelEvent} event */
  #wheel(event) {
    event.preventDefault();
    if (event.deltaY === 0) return;
    const pixel = this.#viewport.pixelOf(event);
    // A wheel turns by notches. A touchpad gives many small steps, and marks a pinch with Ctrl.
    if (event.deltaMode !== WheelEvent.DOM_DELTA_PIXEL || Math.abs(event.deltaY) >= 50) {
      this.#viewport.zoomBy(-Math.sign(event.deltaY) / 2, pixel);
    } else {
      this.#viewport.drag(pixel, pixel, -event.deltaY / (event.ctrlKey ? 70 : 200));
    }
  }
}
