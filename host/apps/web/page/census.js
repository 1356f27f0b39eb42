// The page of a search: its progress, and the census as it grows.

import {element, make, setText, within} from "./dom.js";
import {countText, durationText, rateText, shareOf} from "./numbers.js";
import {shapeOf} from "./rle.js";

const SVG = "http://www.w3.org/2000/svg";

/** @param {string} rle */
function thumbnail(rle) {
  const picture = document.createElementNS(SVG, "svg");
  picture.setAttribute("aria-hidden", "true");
  const shape = shapeOf(rle);
  if (!shape) return picture;
  const side = Math.max(shape.width, shape.height, 6);
  picture.setAttribute("viewBox", `${(shape.width - side) / 2} ${(shape.height - side) / 2} ${side} ${side}`);
  const cells = document.createElementNS(SVG, "path");
  cells.setAttribute("d", shape.cells.map(([x, y]) => `M${x + 0.06} ${y + 0.06}h.88v.88h-.88z`).join(""));
  picture.append(cells);
  return picture;
}

/** @param {CensusRow} object */
function makeRow({code, name, rle}) {
  const title = make("th", "", ...(name ? [make("span", "", name)] : []), make("code", "", code));
  title.scope = "row";
  return make("tr", "", make("td", "thumbnail", thumbnail(rle)), title,
              make("td", "number", make("span"), make("small")), make("td", "soup", make("code")));
}

/**
 * Makes a table's rows those given, and moves as few as it can, so that a selection in them lasts.
 * @param {string} id
 * @param {HTMLElement[]} rows
 */
function arrange(id, rows) {
  const body = within(element(id), "tbody", HTMLElement);
  for (const row of [...body.children]) if (!rows.includes(/** @type {HTMLElement} */ (row))) row.remove();
  rows.forEach((row, index) => body.children[index] === row || body.insertBefore(row, body.children[index] ?? null));
  element(id).hidden = rows.length === 0;
}

/**
 * @param {bigint} count
 * @param {bigint} all
 */
function frequencyText(count, all) {
  if (count === 0n) return "";
  return 100n * count >= all ? `${(100 * shareOf(count, 0n, all)).toFixed(1)}%` : `1 in ${countText(all / count)}`;
}

/** @param {Search} search */
function showProgress({rule, symmetry, root, soups, target, seconds, rate, objects, kinds, unsettled, running}) {
  document.title = `${rule} ${symmetry} search – warplife`;
  setText("search-subject", `${rule} · ${symmetry} · root ${root}`);
  setText("soups", countText(soups));
  setText("soup-rate", rate < 100 ? rateText(rate) : countText(Math.round(rate)));
  setText("objects", countText(objects));
  setText("kinds", countText(kinds));
  setText("unsettled", countText(unsettled));
  const progress = within(document, "#search-progress", HTMLProgressElement);
  const parts = [`${running ? "Running for" : "Ended after"} ${durationText(seconds)}`];
  progress.hidden = target === null;
  if (target !== null) {
    progress.value = shareOf(BigInt(soups), 0n, BigInt(target));
    parts.push(`${Math.floor(100 * progress.value)}% of ${countText(target, 19)} soups`);
    if (running && rate > 0) parts.push(`${durationText(Number(BigInt(target) - BigInt(soups)) / rate)} left`);
  }
  setText("search-time", parts.join(" · "));
}

/** @param {import("./store.js").Store} store */
export function keepCensus(store) {
  /** @type {Map<string, HTMLElement>} */
  let rows = new Map();
  store.on("search", (search) => {
    showProgress(search);
    const before = rows;
    rows = new Map();
    /** @param {CensusRow} object */
    const objectRow = (object) => {
      const row = before.get(object.code) ?? makeRow(object);
      rows.set(object.code, row);
      setText(within(row, ".number span", Element), countText(object.count));
      setText(within(row, ".number small", Element), frequencyText(BigInt(object.count), BigInt(search.objects)));
      setText(within(row, ".soup code", Element), object.soup);
      return row;
    };
    /** @param {Search["longest"][number]} entry */
    const soupRow = ({soup, lifespan}) => {
      const row = before.get(`soup ${soup}`) ??
        make("tr", "", make("td", "", make("code", "", soup)), make("td", "number", countText(lifespan)));
      rows.set(`soup ${soup}`, row);
      return row;
    };
    arrange("common", search.common.map(objectRow));
    arrange("rare", search.rare.map(objectRow));
    arrange("longest", search.longest.map(soupRow));
  });
}
