// Ties the table of actions to the keyboard, to the buttons that name one in `data-action`, and to the help.

import {element, make} from "./dom.js";

/** @typedef {import("./actions.js").Action} Action */

/**
 * As the table of actions writes it. Cmd counts as Ctrl.
 * @param {KeyboardEvent} event
 */
function chordOf(event) {
  const name = {" ": "Space", "Escape": "Esc"}[event.key] ?? event.key.replace("Arrow", "");
  const key = name.length === 1 ? name.toUpperCase() : name;
  // On many layouts a sign such as [ needs AltGr, which reads as Ctrl+Alt, or a Mac's Option.
  if (event.altKey) return /^[^\w]$/.test(key) ? key : `Alt+${key}`;
  return event.ctrlKey || event.metaKey ? `Ctrl+${event.shiftKey ? "Shift+" : ""}${key}` : key;
}

/**
 * Whether the element that has the focus, or the browser, has its own use for a key.
 * @param {EventTarget?} target
 * @param {string} chord
 */
function isTaken(target, chord) {
  // Only the browser's own paste brings the clipboard's text without asking.
  if (chord === "Ctrl+V" || document.querySelector("dialog[open]")) return true;
  if (target instanceof HTMLInputElement) return /^(Left|Right|Up|Down|Home|End|Page.*)$/.test(chord);
  return target instanceof Element && target.matches("button, summary") && (chord === "Enter" || chord === "Space");
}

/** @param {Action} action */
const firstKey = ({keys}) => keys.split(" ")[0];

export class Controls {
  /** @type {{button: HTMLButtonElement, action: Action}[]} */
  #buttons = [];
  #actions;
  #store;
  #redraw;

  /**
   * @param {import("./store.js").Store} store
   * @param {Record<string, Record<string, Action>>} groups
   * @param {() => void} redraw
   */
  constructor(store, groups, redraw) {
    this.#store = store;
    this.#redraw = redraw;
    this.#actions = new Map(Object.values(groups).flatMap((group) => Object.entries(group)));
    document.querySelectorAll("button").forEach((button) => button.dataset.action && this.#bind(button));
    addEventListener("keydown", (event) => this.#press(event));
    // After a click on a control, Enter and Space must go on running the board. A keyboard's click has no `detail`.
    addEventListener("click", ({detail, target}) => {
      const control = target instanceof Element && target.closest(":is(.panel, #placing) :is(button, input, summary)");
      if (detail > 0 && control) element("board").focus();
    }, {capture: true});
    store.on("hello", () => {
      for (const {button, action} of this.#buttons) button.hidden = !this.#isAllowed(action);
      this.#writeHelp(groups);
    });
  }

  /** Brings the buttons up to date. */
  show() {
    for (const {button, action} of this.#buttons) {
      // A button that was `disabled` would drop the keyboard's focus.
      const states = {"aria-pressed": action.isOn?.(), "aria-disabled": action.isPossible && !action.isPossible()};
      for (const [name, value] of Object.entries(states)) {
        if (value !== undefined && button.getAttribute(name) !== `${value}`) button.setAttribute(name, `${value}`);
      }
    }
  }

  /** @param {Action} action */
  #isAllowed({needs}) {
    if (!this.#store.greeted) return false;
    const {mode, can_edit: canEdit} = this.#store.hello;
    return !needs || {edit: canEdit, board: mode === "board", camera: mode !== "search"}[needs];
  }

  /** @param {Action} action */
  #perform(action) {
    if (!this.#isAllowed(action)) return;
    action.run();
    this.#redraw();
  }

  /** @param {HTMLButtonElement} button */
  #bind(button) {
    const action = this.#actions.get(button.dataset.action ?? "");
    if (!action) throw new Error(`there is no action ${button.dataset.action}`);
    this.#buttons.push({button, action});
    const key = firstKey(action);
    if (button.closest("#menu-dialog")) {
      button.append(make("span", "", action.label), make("kbd", "", key));
    } else {
      button.title = key ? `${action.label} (${key})` : action.label;
      if (button.classList.contains("icon")) button.setAttribute("aria-label", action.label);
    }
    button.addEventListener("click", () => {
      button.closest("dialog")?.close();
      if (action.isPossible?.() ?? true) this.#perform(action);
    });
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    // A browser that fills in a form sends events without a key.
    const chord = event.key ? chordOf(event) : "";
    if (!chord || isTaken(event.target, chord)) return;
    const bound = [...this.#actions.values()].filter((each) => each.keys.split(" ").includes(chord));
    // An action that is possible only at times takes the key at those times. Undo and the speed are sent even when they
    // seem impossible, since the command that makes them possible may be on its way.
    const action = bound.find((each) => each.isPossible?.()) ?? bound[0];
    if (!action || !this.#isAllowed(action)) return;
    event.preventDefault();
    if (action.repeats || !event.repeat) this.#perform(action);
  }

  /** @param {Record<string, Record<string, Action>>} groups */
  #writeHelp(groups) {
    element("help-keys").replaceChildren(...Object.entries(groups).flatMap(([name, group]) => {
      const rows = Object.values(group).filter((action) => action.keys && this.#isAllowed(action))
        .flatMap((action) => [make("dt", "", action.label), make("dd", "", make("kbd", "", firstKey(action)))]);
      return rows.length > 0 ? [make("section", "", make("h3", "", name), make("dl", "", ...rows))] : [];
    }));
  }
}
