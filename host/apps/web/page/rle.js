// Reads enough of RLE to draw a preview. It is the server that reads patterns in earnest.

const MOST_CELLS = 20000;

/** @typedef {{cells: number[][], width: number, height: number}} Shape Cells count from the corner of their box. */

/**
 * The live cells, or null if there are none, or too many, or the text is not plain RLE.
 * @param {string} text
 * @returns {Shape?}
 */
export function shapeOf(text) {
  if (text.length > 10 * MOST_CELLS) return null;
  const body = text.replace(/^\s*(#|x\s*=).*$/gm, "").replace(/\s/g, "").split("!")[0];
  if (!/^[\dbo$.A-X]+$/.test(body) || /\d{7}/.test(body)) return null;
  const cells = [];
  let [x, y] = [0, 0];
  for (const [, digits, letter] of body.matchAll(/(\d*)(\D)/g)) {
    const count = Number(digits || 1);
    if (letter === "$") {
      [x, y] = [0, y + count];
    } else if (letter === "b" || letter === ".") {
      x += count;
    } else {
      if (cells.length + count > MOST_CELLS) return null;
      for (let i = 0; i < count; ++i) cells.push([x++, y]);
    }
  }
  if (cells.length === 0) return null;
  const columns = cells.map(([column]) => column);
  const [left, top] = [Math.min(...columns), cells[0][1]];
  return {
    cells: cells.map(([column, row]) => [column - left, row - top]),
    width: Math.max(...columns) - left + 1,
    height: cells[cells.length - 1][1] - top + 1,
  };
}
