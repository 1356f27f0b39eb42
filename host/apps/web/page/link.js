// The view in the address's fragment, as in "#x=12.5&y=-3&zoom=3". x and y are the cell in the middle of the screen,
// and a cell is 2^zoom CSS pixels high, so a link looks alike on any screen. "&follow" keeps the pattern in view.

import {FRACTION_BITS} from "./camera.js";

/** @typedef {{centre: Spot, zoom: number, follow: boolean}} LinkedView */

/** @param {bigint} units */
function cellsText(units) {
  const thousandths = (units * 1000n + (1n << (FRACTION_BITS - 1n))) >> FRACTION_BITS;
  const size = thousandths < 0n ? -thousandths : thousandths;
  const fraction = `.${String(size % 1000n).padStart(3, "0")}`.replace(/\.?0*$/, "");
  return `${thousandths < 0n ? "-" : ""}${size / 1000n}${fraction}`;
}

/**
 * @param {string?} text
 * @param {number} mostDigits
 */
function parseCells(text, mostDigits) {
  const match = /^(-?\d+)(?:\.(\d{1,20}))?$/.exec(text ?? "");
  if (!match) return null;
  const [, whole, fraction = ""] = match;
  const units = (BigInt(whole + fraction) << FRACTION_BITS) / 10n ** BigInt(fraction.length);
  return String(units).length < mostDigits ? units : null;
}

/**
 * The view that the page's address names, if it names a whole one.
 * @param {Limits} limits
 * @returns {LinkedView?}
 */
export function linkedView(limits) {
  const fields = new URLSearchParams(location.hash.slice(1));
  const x = parseCells(fields.get("x"), limits.digits);
  const y = parseCells(fields.get("y"), limits.digits);
  const zoom = Number(fields.get("zoom") || NaN);
  if (x === null || y === null || !Number.isFinite(zoom)) return null;
  return {centre: {x, y}, zoom, follow: fields.has("follow")};
}

/**
 * The page's address with this view. It has no query, and so no token.
 * @param {LinkedView} view
 */
export function linkTo({centre, zoom, follow}) {
  const fragment = `x=${cellsText(centre.x)}&y=${cellsText(centre.y)}&zoom=${Number(zoom.toFixed(4))}`;
  return `${location.origin}${location.pathname}#${fragment}${follow ? "&follow" : ""}`;
}
