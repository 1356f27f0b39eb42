// This page's camera: it follows the user and the window, is told to the server, and is kept in the address.

import {Camera} from "./camera.js";
import {canvas} from "./dom.js";
import {linkedView, linkTo} from "./link.js";
import {Motion} from "./motion.js";
import {clamp} from "./numbers.js";

/** Milliseconds between two `view` commands, and between two changes of the address, which browsers limit. */
const VIEW_INTERVAL = 25;
const LINK_INTERVAL = 400;
/** The CSS pixels to a cell of an empty board, enough for a finger. */
const DRAWING_SIDE = 20;

/**
 * The zoom nearby at which a cell is a whole number of pixels, and so is crisp.
 * @param {number} zoom
 */
const crispZoom = (zoom) => (zoom >= 0 ? Math.log2(Math.round(2 ** zoom)) : zoom);

export class Viewport {
  /** Pixels of the canvas to each of the camera's: 1, or more on a screen that has too many to send. */
  scale = 1;
  /** Pixels of the camera to each CSS pixel. */
  density = 1;

  #canvas = canvas("board");
  #motion = new Motion(new Camera({centre: {x: 0n, y: 0n}, zoom: 3, width: 1, height: 1, hexagonal: false}));
  /**
   * What the server is asked to do with the camera. A fit stays here until it is answered.
   * @type {{mode: "fixed" | "fit" | "follow", rect?: WireRect, fly?: boolean}}
   */
  #aim = {mode: "fixed"};
  /** Whether the motion in hand is a flight to where the server has put the camera, and so is no news to it. */
  #led = false;
  #unsent = false;
  #sentAt = -Infinity;
  #serial = 0;
  #linkIsDue = false;
  /** @type {number?} */
  #boardId = null;
  #store;
  #connection;
  #redraw;

  /**
   * @param {import("./store.js").Store} store
   * @param {import("./connection.js").Connection} connection
   * @param {() => void} redraw Has `tick` called before the next repaint.
   */
  constructor(store, connection, redraw) {
    this.#store = store;
    this.#connection = connection;
    this.#redraw = redraw;
    store.on("board", (board) => this.#noteBoard(board));
    store.on("frame", (frame) => this.#noteFrame(frame));
    addEventListener("hashchange", () => this.#openLink());
    addEventListener("resize", () => this.#measure());
    this.#watchDensity();
  }

  get camera() {
    return this.#motion.camera;
  }

  get following() {
    return this.#aim.mode === "follow";
  }

  get link() {
    const {centre, zoom} = this.camera;
    return linkTo({centre, zoom: zoom - Math.log2(this.density), follow: this.following});
  }

  /**
   * @param {{clientX: number, clientY: number}} event
   * @returns {Pixel}
   */
  pixelOf(event) {
    return {x: event.clientX * this.density, y: event.clientY * this.density};
  }

  /** The middle of what the panels leave free. */
  get focus() {
    const [left, top, right, bottom] = this.#inset();
    return {x: (left + this.camera.width - right) / 2, y: (top + this.camera.height - bottom) / 2};
  }

  /** Ends following and any glide. A zoom or a flight is finished at once, so that it ends at a crisp scale. */
  hold() {
    if (this.following || this.#motion.moving) this.#move(() => this.#motion.land());
  }

  /**
   * Moves what is at one pixel to another at once, as a hand does, and zooms about it.
   * @param {Pixel} from
   * @param {Pixel} to
   */
  drag(from, to, octaves = 0) {
    const {camera} = this;
    this.#move(() => this.#motion.jump(camera.pinned(camera.spotAt(from), to, this.#allowed(camera.zoom + octaves))));
  }

  /**
   * @param {number} right
   * @param {number} down
   */
  glide(right, down) {
    this.#move(() => this.#motion.glide(right, down));
  }

  /**
   * Zooms by a key's or a wheel's step, of 1 or 1/2 either way, to a round scale.
   * @param {number} octaves
   * @param {Pixel} pixel
   */
  zoomBy(octaves, pixel) {
    const rounded = Math.round(this.#motion.finalZoom / octaves + 1) * octaves;
    this.#move(() => this.#motion.zoomTo(this.#allowed(rounded > 1 ? crispZoom(rounded) : rounded), pixel));
  }

  /**
   * Ends a pinch at a crisp scale.
   * @param {Pixel} pixel
   */
  settle(pixel) {
    if (this.camera.zoom > 1) this.#move(() => this.#motion.zoomTo(crispZoom(this.camera.zoom), pixel));
  }

  /** @param {WireRect} [rect] The default is the whole pattern. */
  fit(rect) {
    this.#ask({mode: "fit", rect, fly: true});
  }

  toggleFollowing() {
    this.#ask(this.following ? {mode: "fixed"} : {mode: "follow", fly: true});
  }

  /** @param {number} now */
  tick(now) {
    if (this.#motion.moving) {
      this.#motion.tick(now);
      this.#unsent ||= !this.#led;
      this.#updateLinkSoon();
    }
    if (this.#unsent && now - this.#sentAt >= VIEW_INTERVAL) {
      this.#send();
      this.#sentAt = now;
    }
    if (this.#motion.moving || this.#unsent) this.#redraw();
  }

  /** @param {number} zoom */
  #allowed(zoom) {
    const {limits} = this.#store.hello;
    return clamp(zoom, limits.min_zoom, limits.max_zoom);
  }

  /**
   * The user moves the camera, which ends any fitting.
   * @param {() => void} change
   */
  #move(change) {
    change();
    this.#led = false;
    this.#ask({mode: "fixed"});
  }

  /** @param {{mode: "fixed" | "fit" | "follow", rect?: WireRect, fly?: boolean}} aim */
  #ask(aim) {
    if (aim.mode !== "fixed" || this.#led) this.#motion.land();
    this.#aim = aim;
    this.#unsent = true;
    this.#updateLinkSoon();
    this.#redraw();
  }

  #send() {
    const {centre, zoom, width, height} = this.camera;
    const {mode, rect} = this.#aim;
    this.#unsent = false;
    this.#connection.send({
      type: "view", serial: ++this.#serial, x: String(centre.x), y: String(centre.y), zoom, width, height, mode, rect,
      inset: mode === "fixed" ? undefined : this.#inset(),
    });
  }

  /** The pixels that panels cover at each side. The style sheet says which side a panel is on, in `--side`. */
  #inset() {
    const covered = {left: 0, top: 0, right: 0, bottom: 0};
    for (const panel of document.querySelectorAll(".panel")) {
      const side = /** @type {keyof typeof covered} */ (getComputedStyle(panel).getPropertyValue("--side").trim());
      const box = panel.getBoundingClientRect();
      if (!(side in covered) || box.width === 0) continue;
      const reach = {left: box.right, top: box.bottom, right: innerWidth - box.left, bottom: innerHeight - box.top};
      covered[side] = Math.max(covered[side], reach[side]);
    }
    const {width, height} = this.camera;
    return Object.values(covered).map((length, side) =>
      Math.round(Math.min(length * this.density, 0.4 * (side % 2 === 0 ? width : height))));
  }

  /** @param {Board} board */
  #noteBoard(board) {
    const hexagonal = board.tiling === "hexagonal";
    const isFirst = this.#boardId === null;
    const isNew = board.id !== this.#boardId;
    this.#boardId = board.id;
    this.#motion.camera = this.camera.with({hexagonal});
    // This also sends the view, which a new connection needs.
    this.#measure();
    if (isFirst && this.#openLink()) return;
    if (!isNew) return;
    if (this.#store.hello.mode === "job") {
      this.#ask({mode: "follow"});
    } else if (this.#store.latest.status?.population === "0" && board.grid === "infinite") {
      const zoom = crispZoom(Math.log2(DRAWING_SIDE * this.density));
      this.#motion.jump(this.camera.with({centre: {x: 0n, y: 0n}, zoom}));
      this.#ask({mode: "fixed"});
    } else {
      this.#ask({mode: "fit"});
    }
  }

  /** @param {Frame} frame */
  #noteFrame({view, camera}) {
    if (view !== this.#serial || this.#unsent || this.#aim.mode === "fixed") return;
    if (camera) {
      const there = this.camera.with({centre: {x: BigInt(camera.x), y: BigInt(camera.y)}, zoom: camera.zoom});
      this.#led = true;
      if (this.#aim.fly) this.#motion.fly(there);
      else this.#motion.jump(there);
      this.#updateLinkSoon();
    }
    this.#aim = {mode: this.following ? "follow" : "fixed"};
  }

  #measure() {
    if (this.#boardId === null) return;
    const {view_side: mostSide, view_pixels: mostPixels} = this.#store.hello.limits;
    // Unlike `innerWidth`, this keeps its fraction, so each pixel of the canvas is one of the screen.
    const box = this.#canvas.getBoundingClientRect();
    const [width, height] = [box.width, box.height].map((side) => Math.max(1, Math.round(side * devicePixelRatio)));
    if (width !== this.#canvas.width || height !== this.#canvas.height) Object.assign(this.#canvas, {width, height});
    // On the densest screens, a sample of one pixel would be too small to see.
    let scale = devicePixelRatio > 2 ? 2 : 1;
    const size = () => ({width: Math.ceil(width / scale), height: Math.ceil(height / scale)});
    while (Math.max(width, height) > mostSide * scale || size().width * size().height > mostPixels) scale += 1;
    this.scale = scale;
    this.density = devicePixelRatio / scale;
    this.#motion.land();
    this.#motion.jump(this.camera.with(size()));
    this.#ask(this.#aim);
  }

  /** Moving the window to another monitor may change the density of pixels, and not the size. */
  #watchDensity() {
    matchMedia(`(resolution: ${devicePixelRatio}dppx)`).addEventListener("change", () => {
      this.#measure();
      this.#watchDensity();
    }, {once: true});
  }

  /** Says whether the address has a view. */
  #openLink() {
    const view = this.#boardId === null ? null : linkedView(this.#store.hello.limits);
    if (!view) return false;
    const exact = this.#allowed(view.zoom + Math.log2(this.density));
    // A link has only four decimals.
    const zoom = Math.abs(crispZoom(exact) - exact) < 1e-3 ? crispZoom(exact) : exact;
    this.#motion.jump(this.camera.with({centre: view.centre, zoom}));
    this.#ask({mode: view.follow ? "follow" : "fixed"});
    return true;
  }

  #updateLinkSoon() {
    if (this.#linkIsDue) return;
    this.#linkIsDue = true;
    setTimeout(() => {
      this.#linkIsDue = false;
      if (this.#aim.mode !== "fit") history.replaceState(null, "", this.link);
    }, LINK_INTERVAL);
  }
}
