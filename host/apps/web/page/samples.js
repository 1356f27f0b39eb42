// The server's picture of the view, put together from the changes that each frame brings.

/**
 * A buffer for so many bytes that can also be read four at a time.
 * @param {number} count
 */
export const paddedBytes = (count) => new Uint8Array(Math.ceil(count / 4) * 4);

/** @typedef {{bytes: Uint8Array, width: number, height: number}} Raster */

/**
 * A raster whose (i, j) is (i + dx, j + dy) of `from`, and 0 where that has none.
 * @param {Raster} from
 * @param {number} dx
 * @param {number} dy
 * @param {number} width
 * @param {number} height
 * @returns {Raster}
 */
export function shifted(from, dx, dy, width, height) {
  if (dx === 0 && dy === 0 && width === from.width && height === from.height) return from;
  const bytes = paddedBytes(width * height);
  const left = Math.max(0, -dx);
  const right = Math.min(width, from.width - dx);
  const bottom = Math.min(height, from.height - dy);
  for (let row = Math.max(0, -dy); row < bottom && left < right; ++row) {
    const start = (row + dy) * from.width + dx;
    bytes.set(from.bytes.subarray(start + left, start + right), row * width + left);
  }
  return {bytes, width, height};
}

/**
 * @param {number} width
 * @param {number} height
 * @returns {Raster}
 */
export const emptyRaster = (width, height) => ({bytes: paddedBytes(width * height), width, height});

/**
 * The samples of `frame`. It may reuse the memory of `last`.
 * @param {Raster} last
 * @param {Frame} frame
 * @param {Uint8Array} runs The frame's payload, inflated.
 */
export function nextSamples(last, {shift, width, height}, runs) {
  const next = shift ? shifted(last, shift[0], shift[1], width, height) : emptyRaster(width, height);
  const {bytes} = next;
  let from = 0;
  const readNumber = () => {
    let number = 0;
    for (let shiftBy = 0; ; shiftBy += 7) {
      const byte = runs[from++];
      number |= (byte & 0x7f) << shiftBy;
      if (!(byte & 0x80)) return number;
    }
  };
  for (let to = 0; from < runs.length; ) {
    to += readNumber();
    const count = readNumber();
    const end = from + count;
    // Most runs are so short that making a view of them would cost more than the copy.
    if (count > 64) bytes.set(runs.subarray(from, end), to);
    else for (let i = 0; i < count; ++i) bytes[to + i] = runs[from + i];
    from = end;
    to += count;
  }
  return next;
}
