// The menu and the dialogs.

import {element, input, make, setText, within} from "./dom.js";
import {notify} from "./notices.js";
import {countText, InputError, parseCount} from "./numbers.js";

/** @param {string} name */
const dialogOf = (name) => within(document, `#${name}-dialog`, HTMLDialogElement);

/** @param {string} name */
export function showDialog(name) {
  const dialog = dialogOf(name);
  dialog.querySelector(".problem")?.replaceChildren();
  dialog.showModal();
  if (document.activeElement instanceof HTMLInputElement) document.activeElement.select();
}

/**
 * Has a dialog's form call `act`. The dialog closes when that is done, unless there was an error to show in it.
 * @param {string} name
 * @param {(choice: string) => unknown} act It is given the value of the button that was pressed.
 */
function onSubmit(name, act) {
  const dialog = dialogOf(name);
  const problem = within(dialog, ".problem", Element);
  dialog.addEventListener("submit", async (event) => {
    event.preventDefault();
    if (dialog.classList.contains("waiting")) return;
    dialog.classList.add("waiting");
    problem.replaceChildren();
    try {
      await act(/** @type {SubmitEvent} */ (event).submitter?.getAttribute("value") ?? "");
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      notify("error", error.message);
    } finally {
      dialog.classList.remove("waiting");
    }
    if (!problem.textContent) dialog.close();
  });
}

export class Dialogs {
  /**
   * Takes the answer to the latest question of whether to replace the board.
   * @type {(replace: boolean) => void}
   */
  #answer = () => undefined;
  #store;
  #connection;
  #editor;

  /**
   * @param {import("./store.js").Store} store
   * @param {import("./connection.js").Connection} connection
   * @param {import("./editor.js").Editor} editor
   */
  constructor(store, connection, editor) {
    this.#store = store;
    this.#connection = connection;
    this.#editor = editor;
    for (const dialog of document.querySelectorAll("dialog")) {
      // A dialog's content fills it, so a press on the element itself is a press on its backdrop.
      dialog.addEventListener("pointerdown", ({target}) => target === dialog && dialog.close());
      for (const button of dialog.querySelectorAll(".close")) button.addEventListener("click", () => dialog.close());
    }
    store.on("hello", (hello) => this.#list(hello));
    // A phone's keyboard would hide the list.
    input("pattern-filter").autofocus = !matchMedia("(pointer: coarse)").matches;
    input("pattern-filter").addEventListener("input", () => this.#filterPatterns());
    onSubmit("go", () => this.#go());
    onSubmit("rule", () => connection.request({type: "rule", rule: input("rule-text").value.trim()}));
    onSubmit("new", (choice) => this.replaceBoard(choice === "empty" ? {type: "clear"} : this.#soup()));
    onSubmit("paste", (choice) => {
      const text = within(document, "#paste-text", HTMLTextAreaElement).value;
      return choice === "open" ? this.replaceBoard({type: "open", text}) : editor.beginPaste({text}, "the pattern");
    });
    onSubmit("link", () => {
      // The newer clipboard interface is missing where the page comes from another machine without TLS.
      input("link-text").select();
      if (!document.execCommand("copy")) throw new InputError("The browser would not copy it. Copy it from the box.");
      notify("info", "The link is copied");
    });
    dialogOf("replace").addEventListener("submit", (event) => {
      event.preventDefault();
      this.#answer(true);
      dialogOf("replace").close();
    });
    // This event comes late, and the dialog may by then be asking about another file.
    dialogOf("replace").addEventListener("close", () => dialogOf("replace").open || this.#answer(false));
  }

  /**
   * Sends a command that replaces the board, but asks first if that would lose this page's edits.
   * @param {Command} command
   * @param {Blob} [payload]
   */
  async replaceBoard(command, payload) {
    if (this.#editor.edited) {
      this.#answer(false);
      showDialog("replace");
      if (!(await new Promise((resolve) => (this.#answer = resolve)))) return;
    }
    await this.#connection.request(command, payload);
  }

  showRule() {
    input("rule-text").value = this.#store.latest.board?.rule ?? "";
    showDialog("rule");
  }

  /** @param {string} link */
  showLink(link) {
    input("link-text").value = link;
    showDialog("link");
  }

  showAbout() {
    const {board, status} = this.#store.latest;
    if (!board || !status) return;
    const [x, y, width, height] = status.bounds?.map((value) => countText(value, 30)) ?? [];
    setText("about-title", board.name || "Untitled");
    setText("about-rule", board.rule);
    setText("about-grid", board.grid);
    setText("about-box", status.bounds ? `${width} × ${height}, from (${x}, ${y})` : "The board is empty");
    setText("about-notes", board.notes.join("\n"));
    showDialog("about");
  }

  #go() {
    const text = input("go-text").value.trim();
    const relative = /^[+-]/.test(text);
    const count = parseCount(relative ? text.slice(1) : text);
    // A long jump is not waited for, so that the board can be watched, and the jump stopped.
    dialogOf("go").close();
    this.#connection.request(relative
      ? {type: "step", by: String(text.startsWith("-") ? -count : count)}
      : {type: "go_to", generation: String(count)});
  }

  /** @returns {Command} */
  #soup() {
    const [width, height, percent] = ["soup-width", "soup-height", "soup-density"].map((id) => input(id).valueAsNumber);
    const seed = input("soup-seed").value.trim();
    const random = crypto.getRandomValues(new Uint32Array(1))[0];
    return {type: "soup", width, height, density: percent / 100, seed: String(seed ? parseCount(seed) : random)};
  }

  /** @param {Hello} hello */
  #list({patterns, rules, limits}) {
    input("soup-width").max = input("soup-height").max = String(limits.soup_side);
    element("rule-list").replaceChildren(...rules.map((rule) => {
      const button = Object.assign(make("button", "chip", rule), {type: "button"});
      button.addEventListener("click", () => {
        input("rule-text").value = rule;
        input("rule-text").form?.requestSubmit();
      });
      return button;
    }));
    element("pattern-list").replaceChildren(...patterns.map(({name, title, description}) => {
      const open = make("button", "pattern", make("span", "", title), make("small", "", description));
      const place = make("button", "plain", "Place");
      open.dataset.pattern = name;
      place.setAttribute("aria-label", `Place ${title} on this board`);
      const row = make("li", "", open, place);
      row.addEventListener("click", () => dialogOf("patterns").close());
      open.addEventListener("click", () => this.replaceBoard({type: "open", pattern: name}));
      place.addEventListener("click", () => this.#editor.beginPaste({pattern: name}, title));
      return row;
    }));
    this.#filterPatterns();
  }

  #filterPatterns() {
    const words = input("pattern-filter").value.toLowerCase().split(/\s+/);
    const rows = [...element("pattern-list").querySelectorAll("li")];
    for (const row of rows) {
      const pattern = within(row, ".pattern", HTMLElement);
      const text = `${pattern.dataset.pattern} ${pattern.textContent}`.toLowerCase();
      row.hidden = !words.every((word) => text.includes(word));
    }
    element("no-patterns").hidden = rows.some((row) => !row.hidden);
  }
}
