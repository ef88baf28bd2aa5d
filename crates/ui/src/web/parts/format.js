// Number formatting that follows the terminal's, in `format.rs`.

const WHOLE = new Intl.NumberFormat("en", { maximumFractionDigits: 0 });
const THREE_DIGITS = new Intl.NumberFormat("en", { maximumSignificantDigits: 3 });
const SHORT = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });

/** @param {number} value */
export function whole(value) {
  // Adding zero turns -0 into 0.
  return WHOLE.format(Math.round(value) + 0);
}

/**
 * Formats a measurement: from 100 up as an integer, and below that to three significant digits.
 * @param {number} value
 */
export function figure(value) {
  // `toPrecision` rounds values such as 1.005 the way Rust does, whereas `Intl` would round them up.
  return Math.abs(value) >= 100 ? whole(value) : THREE_DIGITS.format(Number(value.toPrecision(3)));
}

/** @param {number} value */
export function short(value) {
  return SHORT.format(value);
}

/** @param {number} value */
export function signed(value) {
  return (Math.round(value) >= 0 ? "+" : "") + whole(value);
}

/**
 * Formats `mean ± error`. An error of 0, as from a single sample, carries no information and is left out.
 * @param {number} mean
 * @param {number} error
 */
export function withError(mean, error) {
  return error === 0 ? figure(mean) : `${figure(mean)} ± ${figure(error)}`;
}

/**
 * Formats a fraction as a whole percentage, but never rounds to 0% or to 100%.
 * @param {number} share
 */
export function percent(share) {
  if (share > 0 && share < 0.005) return "<1%";
  if (share < 1 && share >= 0.995) return ">99%";
  return `${Math.round(100 * share)}%`;
}

/**
 * @param {number} count
 * @param {string} noun
 */
export function counted(count, noun) {
  return `${whole(count)} ${noun}${count === 1 ? "" : "s"}`;
}
