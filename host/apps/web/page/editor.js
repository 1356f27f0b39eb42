// The tools: drawing strokes, and placing a paste. The server edits the board; this shows what is still on its way.

import {element, setText} from "./dom.js";
import {notify} from "./notices.js";
import {shapeOf} from "./rle.js";

/** @typedef {"move" | "draw" | "erase"} Tool */

/** While so many `stroke` commands wait for the board, further points are saved up. */
const MOST_WAITING = 4;

/** @type {(from: Cell, to: Cell) => number} */
const stepsBetween = (from, to) => Math.max(Math.abs(Number(to.x - from.x)), Math.abs(Number(to.y - from.y)));

/**
 * The cells along the lines through some points, near enough for a preview.
 * @param {Cell[]} points
 */
function* cellsAlong(points) {
  yield points[0];
  for (let i = 1; i < points.length; ++i) {
    const [from, to] = [points[i - 1], points[i]];
    const steps = stepsBetween(from, to);
    for (let step = 1; step <= steps; ++step) {
      const [x, y] = [to.x - from.x, to.y - from.y].map((way) => BigInt(Math.round((Number(way) * step) / steps)));
      yield {x: from.x + x, y: from.y + y};
    }
  }
}

export class Editor {
  /** @type {Tool} */
  tool = "move";
  /** The state that is drawn. */
  pen = 1;
  /** Whether this page has changed cells since the board was opened or downloaded. */
  edited = false;

  /**
   * The stroke in hand. Its points are those that are unsent, after the last that was sent if it has `begun`.
   * @type {{points: Cell[], begun: boolean, erase: boolean}?}
   */
  #stroke = null;
  /**
   * The points of each `stroke` command that no frame shows yet.
   * @type {Set<Cell[]>}
   */
  #waiting = new Set();
  /** @type {{source: PatternSource, shape: import("./rle.js").Shape?}?} */
  #paste = null;
  /** @type {number?} */
  #boardId = null;
  #store;
  #connection;
  #viewport;
  #redraw;

  /**
   * @param {import("./store.js").Store} store
   * @param {import("./connection.js").Connection} connection
   * @param {import("./viewport.js").Viewport} viewport
   * @param {() => void} redraw
   */
  constructor(store, connection, viewport, redraw) {
    this.#store = store;
    this.#connection = connection;
    this.#viewport = viewport;
    this.#redraw = redraw;
    store.on("board", (board) => this.#noteBoard(board));
  }

  get placing() {
    return this.#paste !== null;
  }

  /** @param {Tool} tool */
  choose(tool) {
    this.tool = tool;
    this.cancelPaste();
  }

  /** @param {number} state */
  choosePen(state) {
    const live = (this.#store.latest.board?.states ?? 2) - 1;
    this.pen = ((state - 1 + live) % live) + 1;
    this.choose("draw");
  }

  /** @param {Pixel} pixel */
  beginStroke(pixel) {
    const {camera} = this.#viewport;
    if (camera.zoom < 0) {
      notify("info", "Zoom in to 1:1 or closer to draw");
      return;
    }
    this.edited = true;
    this.#stroke = {points: [camera.cellAt(pixel)], begun: false, erase: this.tool === "erase"};
    this.#sendStroke();
  }

  /** @param {Pixel} pixel */
  extendStroke(pixel) {
    const {camera} = this.#viewport;
    if (!this.#stroke || camera.zoom < 0) return;
    const {points} = this.#stroke;
    const cell = camera.cellAt(pixel);
    const steps = stepsBetween(points[points.length - 1], cell);
    if (steps === 0) return;
    // Only a camera that leaps in the middle of a stroke makes so long a line.
    if (steps > this.#store.hello.limits.stroke_cells / 4) {
      this.endStroke();
      return;
    }
    points.push(cell);
    if (this.#waiting.size < MOST_WAITING) this.#sendStroke();
    this.#redraw();
  }

  endStroke() {
    this.#sendStroke();
    this.#stroke = null;
  }

  /**
   * Holds a pattern until the user says where it goes.
   * @param {PatternSource} source
   * @param {string} title
   */
  beginPaste(source, title) {
    this.#paste = {source, shape: "text" in source ? shapeOf(source.text) : null};
    setText("placing-title", title);
    this.#redraw();
  }

  /**
   * @param {Pixel} pixel
   * @param {boolean} again Whether to keep the pattern, to place another copy.
   */
  place(pixel, again = false) {
    if (!this.#paste) return;
    const {x, y} = this.#viewport.camera.cellAt(pixel);
    this.edited = true;
    this.#connection.request({type: "paste", x: String(x), y: String(y), ...this.#paste.source});
    if (!again) this.cancelPaste();
  }

  /** Gives what was being held, if anything. */
  cancelPaste() {
    const source = this.#paste?.source;
    this.#paste = null;
    this.#redraw();
    return source;
  }

  /**
   * @param {import("./painter.js").Painter} painter
   * @param {Theme} theme
   * @param {Pixel?} pointer
   */
  draw(painter, theme, pointer) {
    element("placing").hidden = !this.placing;
    element("board").dataset.tool = this.placing ? "place" : this.tool;
    for (const points of this.#waiting) painter.tint(cellsAlong(points), theme.accent);
    if (this.#stroke && this.#stroke.points.length > 1) painter.tint(cellsAlong(this.#stroke.points), theme.accent);
    const shape = this.#paste?.shape;
    if (!shape) return;
    const {x, y} = this.#viewport.camera.cellAt(pointer ?? this.#viewport.focus);
    const [left, top] = [x - BigInt(shape.width >> 1), y - BigInt(shape.height >> 1)];
    painter.tint(shape.cells.map(([column, row]) => ({x: left + BigInt(column), y: top + BigInt(row)})), theme.accent);
  }

  #sendStroke() {
    const stroke = this.#stroke;
    const {stroke_points: mostPoints, stroke_cells: mostCells} = this.#store.hello.limits;
    while (stroke && stroke.points.length > Number(stroke.begun)) {
      let end = 1;
      for (let cells = 0; end < Math.min(stroke.points.length, mostPoints) && cells < mostCells / 2; ++end) {
        cells += stepsBetween(stroke.points[end - 1], stroke.points[end]) + 1;
      }
      const sent = stroke.points.slice(0, end);
      const points = sent.slice(Number(stroke.begun)).map(({x, y}) => [String(x), String(y)]);
      this.#waiting.add(sent);
      this.#connection.request({type: "stroke", points, begin: !stroke.begun, erase: stroke.erase, state: this.pen})
        .then((done) => {
          this.#waiting.delete(sent);
          if (done) this.#sendStroke();
          else this.#stroke = null;
          this.#redraw();
        });
      stroke.points.splice(0, end - 1);
      stroke.begun = true;
    }
    this.#redraw();
  }

  /** @param {Board} board */
  #noteBoard(board) {
    if (this.pen >= board.states) this.pen = 1;
    if (board.id === this.#boardId) return;
    this.#boardId = board.id;
    this.edited = false;
    this.tool = this.#store.hello.can_edit && this.#store.latest.status?.population === "0" ? "draw" : "move";
  }
}
