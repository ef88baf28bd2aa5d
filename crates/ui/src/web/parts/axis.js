// Maps values to positions on a chart. Several charts can share one axis, so that they can be compared.

import { short } from "#parts/format.js";

const MAX_TICKS = 6;
const MIN_LOGARITHMIC_COSTS = 20;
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

/** An axis that covers only the range of its values, which may be fractions. */
export class FittedAxis {
  #scale;
  #ends;

  /**
   * @param {string} title
   * @param {number[]} ticks in rising order
   * @param {{ isLogarithmic?: boolean, labels?: string[] }} options
   */
  constructor(title, ticks, { isLogarithmic = false, labels } = {}) {
    this.title = isLogarithmic ? `${title} (log scale)` : title;
    this.ticks = ticks;
    this.labels = labels ?? ticks.map(tick => (Math.abs(tick) < 1000 ? String(+tick.toPrecision(6)) : short(tick)));
    this.#scale = isLogarithmic ? Math.log : (/** @type {number} */ value) => value;
    this.#ends = [ticks[0], ticks[ticks.length - 1]].map(end => this.#scale(end));
  }

  /**
   * An axis with round ticks.
   * @param {string} title
   * @param {number[]} values
   */
  static around(title, values) {
    const [least, most] = [Math.min(...values), Math.max(...values)];
    return new FittedAxis(title, most > least ? roundTicks(least, most, 0) : [least - 1, least, least + 1]);
  }

  /**
   * An axis with a tick at each value. Words are placed at their indices.
   * @param {string} title
   * @param {(number | string)[]} values
   */
  static at(title, values) {
    const numbers = values.filter(value => typeof value === "number").sort((a, b) => a - b);
    if (numbers.length === 0) return new FittedAxis(title, [...values.keys()], { labels: values.map(String) });
    // Values such as 1, 2, 4 and 8 crowd the left of a linear axis.
    const middle = numbers[(numbers.length - 1) >> 1];
    const isLogarithmic = numbers.length > 2 && numbers[0] > 0 && 3 * middle < numbers[numbers.length - 1];
    const stride = Math.ceil(numbers.length / (MAX_TICKS + 2));
    const ticks = numbers.filter((_, index) => index % stride === 0 || index === numbers.length - 1);
    return new FittedAxis(title, ticks, { isLogarithmic });
  }

  /**
   * An axis that is logarithmic if the costs lie far apart.
   * @param {string} title
   * @param {number[]} costs
   */
  static ofCosts(title, costs) {
    const [least, most] = [Math.min(...costs), Math.max(...costs)];
    if (least <= 0 || most < MIN_LOGARITHMIC_COSTS * least) return FittedAxis.around(title, [0, most]);
    const first = Math.floor(Math.log10(least));
    const ticks = Array.from({ length: Math.ceil(Math.log10(most)) - first + 1 }, (_, index) => 10 ** (first + index));
    return new FittedAxis(title, ticks, { isLogarithmic: true });
  }

  /** @param {number} value */
  fraction(value) {
    const [low, high] = this.#ends;
    return high > low ? (this.#scale(value) - low) / (high - low) : 0.5;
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
 * @param {number} smallestStep
 */
function roundTicks(least, most, smallestStep = 1) {
  const rough = Math.max(smallestStep, (most - least) / (MAX_TICKS - 1));
  const unit = 10 ** Math.floor(Math.log10(rough));
  const step = [unit, 2 * unit, 5 * unit].find(candidate => candidate >= rough) ?? 10 * unit;
  const first = Math.floor(least / step);
  return Array.from({ length: Math.ceil(most / step) - first + 1 }, (_, index) => (first + index) * step);
}
