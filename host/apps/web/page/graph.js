// The population graph.

import {canvas, contextOf, element} from "./dom.js";
import {bigMax, bigMin, shareOf} from "./numbers.js";

export class Graph {
  #context = contextOf(canvas("graph"));
  #stale = true;
  #accent = "";
  #size = {width: 0, height: 0};
  #store;

  /**
   * @param {import("./store.js").Store} store
   * @param {() => void} redraw
   */
  constructor(store, redraw) {
    this.#store = store;
    store.on("graph", () => (this.#stale = true));
    store.on("status", () => (this.#stale = true));
    new ResizeObserver(([{contentRect}]) => {
      this.#size = contentRect;
      this.#stale = true;
      redraw();
    }).observe(this.#context.canvas);
  }

  /** @param {Theme} theme */
  draw({accent}) {
    const {status} = this.#store.latest;
    if (!status || (!this.#stale && accent === this.#accent)) return;
    this.#stale = false;
    this.#accent = accent;
    const context = this.#context;
    const [width, height] = [this.#size.width, this.#size.height].map((side) => Math.round(side * devicePixelRatio));
    if (width !== context.canvas.width || height !== context.canvas.height) {
      Object.assign(context.canvas, {width, height});
    }
    context.clearRect(0, 0, width, height);
    const points = this.#store.graph;
    element("graph-hint").hidden = points.length > 1;
    if (points.length < 2) return;

    // A job's target may be so far off that the whole run so far would be less than a pixel.
    const span = this.#store.hello.mode === "job"
      ? [points[0][0], bigMax(points[points.length - 1][0], BigInt(status.generation))]
      : [BigInt(status.first), BigInt(status.last)];
    const populations = points.map((point) => point[1]);
    const [least, most] = [populations.reduce(bigMin), populations.reduce(bigMax)];
    // The graph's foot lies below the least population, but not so far that the changes are lost.
    const foot = bigMax(0n, least - (most - least) / 4n - 1n);
    const margin = 2 * devicePixelRatio;
    const line = new Path2D();
    const places = points.map(([generation]) => width * shareOf(generation, span[0], span[1]));
    let drawnTo = -Infinity;
    for (const [index, x] of places.entries()) {
      if (x < drawnTo + 1) continue;
      drawnTo = x;
      line.lineTo(x, height - (height - margin) * shareOf(populations[index], foot, most));
    }
    const area = new Path2D(line);
    area.lineTo(drawnTo, height);
    area.lineTo(places[0], height);
    const shade = context.createLinearGradient(0, 0, 0, height);
    shade.addColorStop(0, `${accent}60`);
    shade.addColorStop(1, `${accent}00`);
    context.fillStyle = shade;
    context.fill(area);
    Object.assign(context, {strokeStyle: accent, lineWidth: 1.25 * devicePixelRatio, lineJoin: "round"});
    context.stroke(line);

    // What lies ahead of the present is fainter.
    const present = width * shareOf(BigInt(status.generation), span[0], span[1]);
    context.globalCompositeOperation = "destination-out";
    context.fillStyle = "#000000a8";
    context.fillRect(present + 1, 0, width, height);
    context.globalCompositeOperation = "source-over";
  }
}
