// The theme, trails and grid lines. They belong to the browser, which remembers them.

/**
 * Runs something that uses the browser's storage. Where that is turned off, the choices last as long as the page.
 * @template T
 * @param {() => T} use
 */
function withStorage(use) {
  try {
    return use();
  } catch (error) {
    if (error instanceof DOMException) return null;
    throw error;
  }
}

/** @param {string} name */
const stored = (name) => withStorage(() => localStorage.getItem(`warplife.${name}`));

export class Looks {
  trails = stored("trails") !== "false";
  gridLines = stored("gridLines") !== "false";

  #themeName = stored("theme");
  #store;
  #changed;

  /**
   * @param {import("./store.js").Store} store
   * @param {() => void} changed
   */
  constructor(store, changed) {
    this.#store = store;
    this.#changed = changed;
    store.on("hello", () => this.#apply());
  }

  get theme() {
    const {themes} = this.#store.hello;
    return themes.find((theme) => theme.name === this.#themeName) ?? themes[0];
  }

  /**
   * The background, with a share of the colour of text.
   * @param {number} share
   * @returns {Colour}
   */
  inked(share) {
    const {background, dark} = this.theme;
    const ink = dark ? [0xe9, 0xed, 0xf5] : [0x1b, 0x20, 0x30];
    const mixed = ink.map((channel, at) =>
      Math.round(parseInt(background.slice(1 + 2 * at, 3 + 2 * at), 16) * (1 - share) + channel * share));
    return `#${mixed.map((channel) => channel.toString(16).padStart(2, "0")).join("")}`;
  }

  nextTheme() {
    const {themes} = this.#store.hello;
    this.#themeName = themes[(themes.indexOf(this.theme) + 1) % themes.length].name;
    this.#remember("theme", this.#themeName);
  }

  /** @param {"trails" | "gridLines"} name */
  toggle(name) {
    this[name] = !this[name];
    this.#remember(name, String(this[name]));
  }

  /**
   * @param {string} name
   * @param {string} value
   */
  #remember(name, value) {
    withStorage(() => localStorage.setItem(`warplife.${name}`, value));
    this.#apply();
  }

  #apply() {
    const {dark, background, accent} = this.theme;
    const root = document.documentElement;
    root.classList.toggle("light", !dark);
    root.style.setProperty("--background", background);
    root.style.setProperty("--accent", accent);
    document.querySelector("meta[name=theme-color]")?.setAttribute("content", background);
    this.#changed();
  }
}
