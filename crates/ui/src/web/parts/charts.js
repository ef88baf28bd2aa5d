// Small charts. Each has one series or labels its parts, so none relies on colour.

import { html, svg } from "#parts/dom.js";
import { percent, short } from "#parts/format.js";

const LEFT = 46;
const RIGHT = 306;
const TOP = 8;
const BOTTOM = 166;
const BARS = 26;
/** The number of `.patternN` classes in page.css. */
const PATTERNS = 6;

/** @import { Axis } from "#parts/axis.js" */
/** @typedef {{ x: Axis, y: Axis }} Axes */

/**
 * @param {string} label
 * @param {[number, number][]} points
 * @param {Axes} axes
 */
export function scatter(label, points, axes) {
  const dots = points.map(([x, y]) => `M${toX(axes.x, x)} ${toY(axes.y, y)}h0`);
  return chart(label, axes, svg("path", { class: "dots", d: dots.join("") }));
}

/**
 * Draws a line chart with an error band.
 * @param {string} label
 * @param {{ x: number, y: number, error: number }[]} points
 * @param {Axes} axes
 */
export function curve(label, points, axes) {
  const shifted = (/** @type {number} */ errors) =>
    points.map(({ x, y, error }) => `${toX(axes.x, x)},${toY(axes.y, y + errors * error)}`);
  const band = svg("polygon", { class: "band", points: [...shifted(1), ...shifted(-1).reverse()].join(" ") });
  return chart(label, axes, svg("g", {}, band, svg("polyline", { class: "curve", points: shifted(0).join(" ") })));
}

/**
 * The percentage of the counts in each bar of a histogram.
 * @param {[number, number][]} counts values, and how often each came up
 * @param {Axis} axis
 */
export function binned(counts, axis) {
  const total = counts.reduce((sum, [, count]) => sum + count, 0);
  const bars = Array.from({ length: BARS }, () => 0);
  for (const [value, count] of counts) {
    bars[Math.min(BARS - 1, Math.floor(axis.fraction(value) * BARS))] += (100 * count) / total;
  }
  return bars;
}

/**
 * @param {string} label
 * @param {number[]} bars from `binned`
 * @param {Axes} axes
 */
export function histogram(label, bars, axes) {
  const width = (RIGHT - LEFT) / BARS;
  let path = "";
  for (const [index, height] of bars.entries()) {
    const top = Math.min(toY(axes.y, height), BOTTOM - 1);
    if (height > 0) path += `M${LEFT + index * width} ${BOTTOM}V${top}h${width - 1}V${BOTTOM}z`;
  }
  return chart(label, axes, svg("path", { class: "bars", d: path }));
}

/**
 * Draws a value and its confidence interval, with a tick at 0 if that is within the scale.
 * @param {number} value
 * @param {number} error
 * @param {{ low: number, high: number }} scale
 */
export function interval(value, error, { low, high }) {
  const at = (/** @type {number} */ place) => `${(100 * (place - low)) / (high - low)}%`;
  return svg(
    "svg",
    { class: "interval", "aria-hidden": "true" },
    ...(low <= 0 && high >= 0 ? [svg("line", { class: "zero", x1: at(0), x2: at(0), y1: -9, y2: 23 })] : []),
    svg("line", { x1: at(value - error), x2: at(value + error), y1: 7, y2: 7 }),
    svg("circle", { cx: at(value), cy: 7, r: 3.5 }),
  );
}

/**
 * Draws a stacked bar with a legend. Each part has its own fill pattern.
 * @param {[string, number][]} parts names and shares
 */
export function shareBar(parts) {
  const pattern = (/** @type {number} */ index) => `pattern${index % PATTERNS}`;
  const bar = parts.map(([, share], index) => html("i", { class: pattern(index), style: `width: ${100 * share}%` }));
  const key = parts.map(([name, share], index) =>
    html("li", {}, html("i", { class: pattern(index) }), `${name} ${percent(share)}`),
  );
  return html("div", { class: "shares" }, html("div", { "aria-hidden": "true" }, bar), html("ul", {}, key));
}

/**
 * @param {Axis} axis
 * @param {number} value
 */
function toX(axis, value) {
  return Math.round(LEFT + axis.fraction(value) * (RIGHT - LEFT));
}

/**
 * @param {Axis} axis
 * @param {number} value
 */
function toY(axis, value) {
  return Math.round(BOTTOM - axis.fraction(value) * (BOTTOM - TOP));
}

/**
 * @param {string} label
 * @param {Axes} axes
 * @param {SVGElement} marks
 */
function chart(label, axes, marks) {
  const picture = svg("svg", { class: "chart", viewBox: "0 0 320 200", role: "img", "aria-label": label });
  for (const tick of axes.y.ticks) {
    const y = toY(axes.y, tick);
    picture.append(svg("line", { x1: LEFT, x2: RIGHT, y1: y, y2: y }));
    picture.append(svg("text", { x: LEFT - 5, y: y + 3, "text-anchor": "end" }, short(tick)));
  }
  for (const tick of axes.x.ticks) {
    picture.append(svg("text", { x: toX(axes.x, tick), y: BOTTOM + 13, "text-anchor": "middle" }, short(tick)));
  }
  picture.append(
    svg("text", { x: (LEFT + RIGHT) / 2, y: BOTTOM + 28, "text-anchor": "middle" }, axes.x.title),
    svg("text", { transform: "translate(9 87) rotate(-90)", "text-anchor": "middle" }, axes.y.title),
    marks,
  );
  return picture;
}

/**
 * The scale that `interval` needs in order to show all these values.
 * @param {number[]} values
 */
export function axisAround(values) {
  const low = Math.min(...values);
  const high = Math.max(...values);
  return high > low ? { low, high } : { low: low - 1, high: high + 1 };
}
