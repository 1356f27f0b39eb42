// Numbers as users read and write them, in the viewer's forms.

const MOST_COUNT_BITS = 4096;

/** @type {(value: number, least: number, most: number) => number} */
export const clamp = (value, least, most) => Math.min(Math.max(value, least), most);
/** @type {(a: bigint, b: bigint) => bigint} */
export const bigMin = (a, b) => (a < b ? a : b);
/** @type {(a: bigint, b: bigint) => bigint} */
export const bigMax = (a, b) => (a > b ? a : b);

/**
 * How far `value` lies from `first` to `last`, from 0 to 1.
 * @type {(value: bigint, first: bigint, last: bigint) => number}
 */
export const shareOf = (value, first, last) =>
  last > first ? clamp(Number(((value - first) << 24n) / (last - first)) / 2 ** 24, 0, 1) : 0;

/**
 * As in "-1,234,567", or "1.2676e30" past `mostDigits`.
 * @param {bigint | Big | number} value
 */
export function countText(value, mostDigits = 15) {
  const text = String(value);
  const sign = text.startsWith("-") ? "-" : "";
  const digits = text.slice(sign.length);
  if (digits.length <= mostDigits) return sign + digits.replace(/\B(?=(\d{3})+$)/g, ",");
  return `${sign}${digits[0]}.${digits.slice(1, 5)}e${digits.length - 1}`;
}

/**
 * As in "0.25", "60" or "1.2G".
 * @param {number} rate
 */
export function rateText(rate) {
  let scaled = rate;
  for (const unit of ["", "k", "M", "G", "T"]) {
    if (scaled < 9.95) return Number(scaled.toPrecision(2)) + unit;
    if (scaled < 999.5) return Math.round(scaled) + unit;
    scaled /= 1000;
  }
  return rate.toExponential(1).replace("+", "");
}

/**
 * Cells to pixels, as in "1:8".
 * @param {number} zoom
 */
export function scaleText(zoom) {
  if (zoom < -16) return `2^${Math.round(-zoom * 10) / 10}:1`;
  const ratio = 2 ** Math.abs(zoom);
  const number = ratio < 10 ? Math.round(ratio * 10) / 10 : Math.round(ratio);
  return zoom >= 0 ? `1:${number}` : `${number}:1`;
}

/** @param {number} seconds */
export function durationText(seconds) {
  const whole = Math.round(seconds);
  const minutes = Math.floor(whole / 60);
  const hours = Math.floor(minutes / 60);
  if (minutes === 0) return `${whole} s`;
  if (hours === 0) return `${minutes} min ${whole % 60} s`;
  return hours < 48 ? `${hours} h ${minutes % 60} min` : `${countText(Math.round(hours / 24))} days`;
}

/** What a user typed is wrong. The message is for them. */
export class InputError extends Error {}

/**
 * Reads a whole number, 0 or more: "1000", "1,000", "1_000", "1e12", "2.5e6" or "2^100".
 * @param {string} typed
 */
export function parseCount(typed) {
  // A comma counts only before three digits: in "2,5e6" it may be a decimal point.
  const text = typed.trim().replace(/(?<=\d)(_(?=\d)|,(?=\d{3}(?!\d)))/g, "");
  const tooLarge = new InputError(`The largest number that can be given is 2^${MOST_COUNT_BITS}.`);
  const power = /^(\d+)\s*\^\s*(\d+)$/.exec(text);
  const decimal = /^(\d+)(?:\.(\d+))?(?:e\+?(\d+))?$/i.exec(text);
  let count;
  if (power) {
    if (Math.log2(Number(power[1])) * Number(power[2]) > MOST_COUNT_BITS + 1) throw tooLarge;
    count = BigInt(power[1]) ** BigInt(power[2]);
  } else if (decimal) {
    const [, whole, fraction = "", exponent = "0"] = decimal;
    if (Number(exponent) > MOST_COUNT_BITS) throw tooLarge;
    const scaled = BigInt(whole + fraction) * 10n ** BigInt(exponent);
    const divisor = 10n ** BigInt(fraction.length);
    if (scaled % divisor !== 0n) throw new InputError(`“${typed.trim()}” is not a whole number.`);
    count = scaled / divisor;
  } else {
    throw new InputError(`“${typed.trim()}” is not a number such as 5206, 1e6 or 2^100.`);
  }
  if (count > 1n << BigInt(MOST_COUNT_BITS)) throw tooLarge;
  return count;
}
