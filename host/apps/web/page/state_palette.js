// Under a rule of more than two states, the buttons that choose which is drawn.

import {element, make, setText} from "./dom.js";

export class StatePalette {
  /** @type {{board: Board, colours: Colour[]}?} */
  #listed = null;
  #pen = 0;
  #store;
  #editor;

  /**
   * @param {import("./store.js").Store} store
   * @param {import("./editor.js").Editor} editor
   */
  constructor(store, editor) {
    this.#store = store;
    this.#editor = editor;
  }

  /** @param {Theme} theme */
  show(theme) {
    const {board, colours: allColours} = this.#store.latest;
    if (!board || !allColours) return;
    element("states").hidden = board.states <= 2;
    const colours = allColours[theme.name].states;
    /** @param {number} state */
    const nameOf = (state) => `State ${state}${board.state_names[state] ? `: ${board.state_names[state]}` : ""}`;
    const swatches = element("swatches");
    if (this.#listed?.board !== board || this.#listed.colours !== colours) {
      this.#listed = {board, colours};
      this.#pen = 0;
      swatches.replaceChildren(...colours.slice(1, board.states).map((colour, index) => {
        const swatch = make("button", "swatch");
        swatch.title = nameOf(index + 1);
        swatch.setAttribute("aria-label", swatch.title);
        swatch.style.backgroundColor = colour;
        swatch.addEventListener("click", () => this.#editor.choosePen(index + 1));
        return swatch;
      }));
    }
    if (this.#pen === this.#editor.pen) return;
    this.#pen = this.#editor.pen;
    for (const [index, swatch] of [...swatches.children].entries()) {
      swatch.setAttribute("aria-pressed", String(index + 1 === this.#pen));
    }
    setText("pen", nameOf(this.#pen));
  }
}
