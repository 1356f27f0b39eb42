// The ranks of a job: a list to choose from, and each one's outline on the board.

import {rectOf} from "./camera.js";
import {element, make, setText, within} from "./dom.js";
import {countText, rateText} from "./numbers.js";

export class Ranks {
  /** @type {number?} */
  #chosen = null;
  #store;
  #viewport;

  /**
   * @param {import("./store.js").Store} store
   * @param {import("./viewport.js").Viewport} viewport
   */
  constructor(store, viewport) {
    this.#store = store;
    this.#viewport = viewport;
    // On a phone the list would cover the board.
    within(document, "#ranks", HTMLDetailsElement).open = innerWidth > 720;
    store.on("ranks", (ranks) => this.#list(ranks));
  }

  /**
   * @param {import("./painter.js").Painter} painter
   * @param {Theme} theme
   */
  draw(painter, theme) {
    const {context, density} = painter;
    // The chosen one comes last, since neighbours share their sides.
    const ranks = this.#store.latest.ranks ?? [];
    for (const rank of [...ranks, ...ranks.filter((each) => each.rank === this.#chosen)]) {
      if (!rank.rect) continue;
      const {path, corners} = painter.outline(rectOf(rank.rect));
      if (corners.length === 0) continue;
      // A band of the background keeps the line plain over a dense soup.
      const width = (rank.rank === this.#chosen ? 3 : 1) * Math.round(density);
      Object.assign(context, {strokeStyle: theme.background, lineWidth: width + 3 * density});
      context.stroke(path);
      Object.assign(context, {strokeStyle: theme.accent, lineWidth: width + 0.5 * density});
      context.stroke(path);
      drawLabel(painter, theme, rank, corners);
    }
  }

  /** @param {Rank[]} ranks */
  #list(ranks) {
    element("ranks").hidden = ranks.length === 0;
    setText("rank-count", `${ranks.length} ranks`);
    const list = element("rank-list");
    if (list.children.length !== ranks.length) list.replaceChildren(...ranks.map((_, index) => this.#makeRow(index)));
    for (const [index, rank] of ranks.entries()) {
      const row = /** @type {HTMLButtonElement} */ (list.children[index]);
      const texts = [`Rank ${rank.rank}`, countText(rank.population), rank.host, `${rateText(rank.rate)} updates/s`];
      texts.forEach((text, at) => setText(row.children[at], text));
      row.disabled = !rank.rect;
      row.setAttribute("aria-pressed", String(rank.rank === this.#chosen));
    }
  }

  /** @param {number} index */
  #makeRow(index) {
    const row = make("button", "rank", make("span"), make("span"), make("small"), make("small"));
    row.addEventListener("click", () => {
      const ranks = this.#store.latest.ranks ?? [];
      const {rank, rect} = ranks[index];
      // Choosing it again goes back to the whole board.
      this.#chosen = rank === this.#chosen ? null : rank;
      this.#viewport.fit(rect && this.#chosen !== null ? rect : undefined);
      this.#list(ranks);
    });
    return row;
  }
}

/**
 * At the top of what is seen of the rank. It says as much as it can without hiding much of the board.
 * @param {import("./painter.js").Painter} painter
 * @param {Theme} theme
 * @param {Rank} rank
 * @param {Pixel[]} corners
 */
function drawLabel({context, density}, theme, rank, [topLeft, topRight, bottomRight]) {
  const lineHeight = 17 * density;
  const padding = 7 * density;
  context.font = `${12 * density}px Inter, system-ui, sans-serif`;
  /** @param {string[]} lines */
  const sizeOf = (lines) => ({
    lines,
    width: Math.max(...lines.map((line) => context.measureText(line).width)) + 2 * padding,
    height: lines.length * lineHeight + padding,
  });
  const all = [`Rank ${rank.rank}`, `${countText(rank.population)} cells`, `${rateText(rank.rate)} updates/s`];
  const label = [[all.join(" · ")], all, [all[0]], [String(rank.rank)]].map(sizeOf)
    .find(({width, height}) => width + padding < topRight.x - topLeft.x && 2 * height < bottomRight.y - topLeft.y);
  if (!label) return;
  const x = Math.round((Math.max(topLeft.x, 0) + Math.min(topRight.x, context.canvas.width)) / 2);
  const top = Math.round(Math.max(topLeft.y, 0) + padding);
  context.fillStyle = `${theme.background}e6`;
  context.fillRect(x - label.width / 2, top, label.width, label.height);
  Object.assign(context, {textAlign: "center", textBaseline: "middle"});
  context.fillStyle = theme.accent;
  for (const [index, line] of label.lines.entries()) {
    context.fillText(line, x, top + padding / 2 + (index + 0.5) * lineHeight);
  }
}
