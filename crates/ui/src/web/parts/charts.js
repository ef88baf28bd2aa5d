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
const DASHES = ["none", "6 3", "2 2", "8 2 2 2", "12 3", "1 4"];

/** @import { Axis } from "#parts/axis.js" */
/** @typedef {Pick<Axis, "title" | "ticks" | "fraction"> & { labels?: string[] }} Scale */
/** @typedef {{ x: Scale, y: Scale }} Axes */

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
 * Draws lines through points that have error bars. Several lines are told apart by their dashes.
 * @param {string} label
 * @param {{ name: string, points: { x: number, y: number, error: number, label?: string }[] }[]} lines
 * @param {Axes} axes
 */
export function intervalLines(label, lines, axes) {
  const dashes = (/** @type {number} */ line) => ({ class: "curve", "stroke-dasharray": DASHES[line % DASHES.length] });
  /** Where labels stand already. One that would cover another is left out. @type {[number, number][]} */
  const labelled = [];
  const drawn = lines.map(({ points }, index) => {
    const marks = points.flatMap(({ x: value, y: height, error, label: text }) => {
      const [x, y] = [toX(axes.x, value), toY(axes.y, height)];
      const bar = `M${x} ${toY(axes.y, height - error)}V${toY(axes.y, height + error)}`;
      const beside = x > (LEFT + RIGHT) / 2 ? { x: x - 5, "text-anchor": "end" } : { x: x + 5 };
      const hasRoom = text !== undefined && !labelled.some(([a, b]) => Math.abs(a - x) < 16 && Math.abs(b - y) < 10);
      if (hasRoom) labelled.push([x, y]);
      const words = hasRoom ? [svg("text", { ...beside, y: y - 4 }, text)] : [];
      return [svg("path", { class: "error-bar", d: bar }), svg("circle", { cx: x, cy: y, r: 3 }), ...words];
    });
    const through = points.map(({ x, y }) => `${toX(axes.x, x)},${toY(axes.y, y)}`).join(" ");
    return svg("g", {}, svg("polyline", { ...dashes(index), points: through }), marks);
  });
  const key = lines.map(({ name }, index) => {
    const sample = svg("polyline", { ...dashes(index), points: "0,5 28,5" });
    return html("li", {}, svg("svg", { class: "chart", viewBox: "0 0 28 10", "aria-hidden": "true" }, sample), name);
  });
  return html("figure", {}, chart(label, axes, svg("g", {}, drawn)), lines.length > 1 && html("ul", {}, key));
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
 * @param {Scale} axis
 * @param {number} value
 */
function toX(axis, value) {
  return Math.round(LEFT + axis.fraction(value) * (RIGHT - LEFT));
}

/**
 * @param {Scale} axis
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
  const named = (/** @type {Scale} */ { labels, ticks }, /** @type {number} */ at) => labels?.[at] ?? short(ticks[at]);
  for (const [index, tick] of axes.y.ticks.entries()) {
    const y = toY(axes.y, tick);
    picture.append(svg("line", { x1: LEFT, x2: RIGHT, y1: y, y2: y }));
    picture.append(svg("text", { x: LEFT - 5, y: y + 3, "text-anchor": "end" }, named(axes.y, index)));
  }
  for (const [index, tick] of axes.x.ticks.entries()) {
    const place = { x: toX(axes.x, tick), y: BOTTOM + 13, "text-anchor": "middle" };
    picture.append(svg("text", place, named(axes.x, index)));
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
