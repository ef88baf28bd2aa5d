// Maps values to a stretch of a chart. One axis can serve many charts, so that they compare.

const MOST_MARKS = 6;
/** Typical values that lie further below the largest would vanish on an even scale. */
const WIDEST_EVEN_RATIO = 200;

export class Axis {
  /**
   * From 0, with round marks; or by powers of ten, if one of the `typical` values needs that.
   * @param {string} name
   * @param {number[]} values
   * @param {number[]} typical
   */
  constructor(name, values, typical = []) {
    const least = values.reduce((a, b) => Math.min(a, b), 0);
    const most = values.reduce((a, b) => Math.max(a, b), 1);
    const smallestTypical = Math.max(
      1,
      typical.reduce((a, b) => Math.min(a, b), most),
    );
    this.isLogarithmic = least >= 0 && most > WIDEST_EVEN_RATIO * smallestTypical;
    this.title = this.isLogarithmic ? `${name} (log scale)` : name;
    this.marks = this.isLogarithmic ? powersOfTen(most) : roundMarks(least, most);
  }

  /**
   * How far along the axis a value lies, from 0 to 1.
   * @param {number} value
   */
  fraction(value) {
    const low = this.#scaled(this.marks[0]);
    const high = this.#scaled(this.marks[this.marks.length - 1]);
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
  const step = Math.ceil(decades / MOST_MARKS);
  return Array.from({ length: Math.ceil(decades / step) + 1 }, (_, index) => 10 ** (index * step));
}

/**
 * @param {number} least
 * @param {number} most
 */
function roundMarks(least, most) {
  const rough = Math.max(1, (most - least) / (MOST_MARKS - 1));
  const unit = 10 ** Math.floor(Math.log10(rough));
  const step = [unit, 2 * unit, 5 * unit].find(candidate => candidate >= rough) ?? 10 * unit;
  const first = Math.floor(least / step);
  return Array.from({ length: Math.ceil(most / step) - first + 1 }, (_, index) => (first + index) * step);
}
