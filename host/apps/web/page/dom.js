// Finding and making elements.

/**
 * @template {Element} T
 * @param {ParentNode} parent
 * @param {string} selector
 * @param {new () => T} type
 * @returns {T}
 */
export function within(parent, selector, type) {
  const found = parent.querySelector(selector);
  if (!(found instanceof type)) throw new Error(`the page has no ${type.name} at ${selector}`);
  return found;
}

/** @param {string} id */
export const element = (id) => within(document, `#${id}`, HTMLElement);
/** @param {string} id */
export const input = (id) => within(document, `#${id}`, HTMLInputElement);
/** @param {string} id */
export const canvas = (id) => within(document, `#${id}`, HTMLCanvasElement);

/**
 * Strings among the children become text, never markup.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} className
 * @param {(Node | string)[]} children
 */
export function make(tag, className = "", ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

/**
 * Leaves text that is already right alone, so that a selection in it lasts.
 * @param {Element | string} target An element or its id.
 * @param {string} text
 */
export function setText(target, text) {
  const node = typeof target === "string" ? element(target) : target;
  if (node.textContent !== text) node.textContent = text;
}

/**
 * @param {HTMLCanvasElement} surface
 * @param {CanvasRenderingContext2DSettings} [settings]
 */
export function contextOf(surface, settings) {
  const context = surface.getContext("2d", settings);
  if (!context) throw new Error("this browser cannot draw on a canvas");
  return context;
}

/**
 * Makes a function that has `draw` called before the next repaint, once however often it is asked.
 * @param {(time: number) => void} draw
 */
export function oncePerFrame(draw) {
  let asked = false;
  return () => {
    if (asked) return;
    asked = true;
    requestAnimationFrame((time) => {
      asked = false;
      draw(time);
    });
  };
}
