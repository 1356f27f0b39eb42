// What the server has said so far, for the parts of the page to read and listen to.

import {emptyRaster, nextSamples} from "./samples.js";

/** @typedef {Required<Latest> & {hello: Hello, graph: bigint[][], notices: Notice[]}} Events */

/**
 * In the order in which listeners hear of them.
 * @type {(keyof Events & keyof Update)[]}
 */
const FIELDS = ["board", "colours", "status", "playback", "clients", "graph", "ranks", "search", "frame", "notices"];

export class Store {
  /** @type {Latest} */
  latest = {};
  /**
   * Pairs of generation and population.
   * @type {bigint[][]}
   */
  graph = [];
  /** Those of `latest.frame`. */
  samples = emptyRaster(0, 0);

  /** @type {Hello?} */
  #hello = null;
  #graphIsStale = false;
  #events = new EventTarget();

  get greeted() {
    return this.#hello !== null;
  }

  get hello() {
    if (!this.#hello) throw new Error("the server has not yet said hello");
    return this.#hello;
  }

  /**
   * Has `listener` called with each new value of a field, once the whole update has been taken in.
   * @template {keyof Events} Field
   * @param {Field} field
   * @param {(value: Events[Field]) => void} listener
   */
  on(field, listener) {
    this.#events.addEventListener(field, (event) => listener(/** @type {CustomEvent} */ (event).detail));
  }

  /**
   * Begins a connection. What the last one said stays on the screen until it is replaced.
   * @param {Hello} hello
   */
  greet(hello) {
    this.#hello = hello;
    this.#graphIsStale = true;
    this.#events.dispatchEvent(new CustomEvent("hello", {detail: hello}));
  }

  /**
   * @param {Update} update
   * @param {Uint8Array} runs
   */
  apply(update, runs) {
    if (this.#graphIsStale) this.graph = [];
    this.#graphIsStale = false;
    const {graph, frame} = update;
    if (graph) this.graph.splice(graph.at, graph.remove, ...graph.add.map((point) => point.map(BigInt)));
    if (frame) this.samples = nextSamples(this.samples, frame, runs);
    Object.assign(this.latest, update);
    for (const field of FIELDS) {
      const detail = field === "graph" ? this.graph : update[field];
      if (field in update) this.#events.dispatchEvent(new CustomEvent(field, {detail}));
    }
  }
}
