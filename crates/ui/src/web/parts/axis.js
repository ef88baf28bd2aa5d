// Maps values to positions on a chart. Several charts can share one axis, so that they can be compared.

const MAX_TICKS = 6;
/** The scale turns logarithmic if the largest value is more than this many times a typical one. */
const MAX_LINEAR_RATIO = 200;

export class Axis {
  /**
   * A linear axis that includes 0, or a logarithmic one if a `typical` value would otherwise be too small to see.
   * @param {string} name
   * @param {number[]} values
   * @param {number[]} typical
   */
  constructor(name, values, typical = []) {
    const least = values.reduce((a, b) => Math.min(a, b), 0);
    const most = values.reduce((a, b) => Math.max(a, b), 1);
    const smallestTypical = Math.max(1, typical.reduce((a, b) => Math.min(a, b), most));
    this.isLogarithmic = least >= 0 && most > MAX_LINEAR_RATIO * smallestTypical;
    this.title = this.isLogarithmic ? `${name} (log scale)` : name;
    this.ticks = this.isLogarithmic ? powersOfTen(most) : roundTicks(least, most);
  }

  /**
   * How far along the axis a value lies, from 0 to 1.
   * @param {number} value
   */
  fraction(value) {
    const low = this.#scaled(this.ticks[0]);
    const high = this.#scaled(this.ticks[this.ticks.length - 1]);
    return Math.min(1, Math.max(0, (this.#scaled(value) - low) / (high - low)));
  }

  /** @param {number} value */
  #scaled(value) {
    return this.isLogarithmic ? Math.log10(Math.max(value, 1)) : value;
  }
}

/** @param {number} most */
function powersOfTen(most) {
  const decades = Math.ceil(Math.log10(most));
  const step = Math.ceil(decades / MAX_TICKS);
  return Array.from({ length: Math.ceil(decades / step) + 1 }, (_, index) => 10 ** (index * step));
}

/**
 * @param {number} least
 * @param {number} most
 */
function roundTicks(least, most) {
  const rough = Math.max(1, (most - least) / (MAX_TICKS - 1));
  const unit = 10 ** Math.floor(Math.log10(rough));
  const step = [unit, 2 * unit, 5 * unit].find(candidate => candidate >= rough) ?? 10 * unit;
  const first = Math.floor(least / step);
  return Array.from({ length: Math.ceil(most / step) - first + 1 }, (_, index) => (first + index) * step);
}
