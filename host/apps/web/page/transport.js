// Running, stepping and the speed, and the slider that moves through time.

import {element, input, setText, within} from "./dom.js";
import {clamp, countText, shareOf} from "./numbers.js";

export class Transport {
  /**
   * What has been asked and is not yet answered, so that a key that is pressed twice counts twice.
   * @type {Partial<Playback>}
   */
  #asked = {};
  #unanswered = 0;
  /**
   * The span under the slider, held still while that is dragged.
   * @type {bigint[]?}
   */
  #held = null;
  #slider = input("scrubber");
  #store;
  #connection;

  /**
   * @param {import("./store.js").Store} store
   * @param {import("./connection.js").Connection} connection
   */
  constructor(store, connection) {
    this.#store = store;
    this.#connection = connection;
    store.on("playback", () => this.#show());
    store.on("status", () => this.#show());
    this.#slider.addEventListener("input", () => this.#scrub(true));
    this.#slider.addEventListener("change", () => this.#scrub(false));
    // A drag that ends where it began makes no `change`.
    this.#slider.addEventListener("pointerup", () => setTimeout(() => this.#held && this.#scrub(false)));
  }

  get playback() {
    return {running: false, speed: 0, step: "1", ...this.#store.latest.playback, ...this.#asked};
  }

  /** A press during a long jump stops that. */
  runOrPause() {
    const running = !this.playback.running && !this.playback.busy;
    this.#ask({type: running ? "run" : "pause"}, {running});
  }

  pause() {
    this.#ask({type: "pause"}, {running: false});
  }

  /** @param {number} notches */
  changeSpeed(notches) {
    const speed = clamp(this.playback.speed + notches, 0, this.#store.hello.speeds.length - 1);
    this.#ask({type: "speed", notch: speed}, {speed});
  }

  /** @param {bigint} by */
  step(by) {
    // A key that is held down must not heap up more steps than a slow board can take.
    if (this.#unanswered < 32) this.#ask({type: "step", by: String(by)}, {running: false});
  }

  /**
   * @param {Command} command
   * @param {Partial<Playback>} effect
   */
  async #ask(command, effect) {
    Object.assign(this.#asked, effect);
    ++this.#unanswered;
    this.#show();
    await this.#connection.request(command);
    if (--this.#unanswered === 0) this.#asked = {};
    this.#show();
  }

  /** @param {boolean} dragging */
  #scrub(dragging) {
    const {status} = this.#store.latest;
    if (!status) return;
    const [first, last] = this.#held ?? [BigInt(status.first), BigInt(status.last)];
    this.#held = dragging ? [first, last] : null;
    const notches = BigInt(this.#slider.max);
    const generation = first + ((last - first) * BigInt(this.#slider.value) + notches / 2n) / notches;
    this.#ask({type: "go_to", generation: String(generation), scrub: dragging}, {running: false});
  }

  #show() {
    const {status} = this.#store.latest;
    if (!status) return;
    const {mode, speeds, can_edit: canEdit} = this.#store.hello;
    const {running, speed, busy} = this.playback;
    const [first, generation, last] = [status.first, status.generation, status.last].map(BigInt);
    const share = shareOf(generation, first, last);
    const slider = this.#slider;
    if (!this.#held && this.#unanswered === 0) {
      // Over a short span, an arrow key then moves by one generation.
      slider.max = String(clamp(Number(last - first), 1, 1000));
      slider.value = String(Math.round(share * Number(slider.max)));
    }
    slider.disabled = !canEdit || last === first;
    slider.style.setProperty("--share", String(Number(slider.value) / Number(slider.max)));
    slider.setAttribute("aria-valuetext", `Generation ${countText(generation)}`);

    const run = within(document, "[data-action=runOrPause]", HTMLElement);
    run.classList.toggle("running", running || Boolean(busy));
    run.setAttribute("aria-label", running || busy ? "Pause" : "Run");
    setText("speed", speeds[speed] ?? "");
    element("busy").hidden = !busy;
    setText("busy", busy ?? "");

    const target = last > generation ? ` · ${Math.floor(100 * share)}% of the way to ${countText(last)}` : "";
    if (mode === "job") setText("watching", running ? `The job is running${target}` : "The job has ended");
    else setText("watching", `Watching · the board is ${running ? "running" : "paused"}`);
  }
}
