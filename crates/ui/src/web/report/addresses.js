// Each view's address, such as `#/pairing/ada/bob`. Entrants go by name, so a link outlasts an update.

import { html } from "#parts/dom.js";

/** @typedef {import("#parts/dom.js").Child} Child */
/** @typedef {import("#report/data.js").Entrant} Entrant */

/**
 * What a view shows. It is given the parts of its address, and a signal for when the reader leaves.
 * @typedef {{ heading: string, content: Child[] }} Page
 * @typedef {(parts: string[], signal: AbortSignal) => Page | undefined | Promise<Page | undefined>} View
 */

/** @param {...(string | number)} parts */
export function address(...parts) {
  return `#/${parts.map(encodeURIComponent).join("/")}`;
}

/** @param {string} hash */
export function partsOf(hash) {
  try {
    return hash.replace(/^#\/?/, "").split("/").map(decodeURIComponent);
  } catch {
    return [hash];
  }
}

/**
 * @param {Child} text
 * @param {...(string | number)} parts
 */
export function link(text, ...parts) {
  return html("a", { href: address(...parts) }, text);
}

/** @param {Entrant} entrant */
export function entrantLink(entrant) {
  return html("a", { href: address("entrant", entrant.name), title: entrant.name }, entrant.name);
}

/**
 * Links to each stretch of a long list. Nothing, if there is only one.
 * @param {{ label: string, count: number, size: number, first: number }} list
 * @param {(first: number) => string} addressOf `first` counts from 1, as it does in an address
 */
export function pager({ label, count, size, first }, addressOf) {
  const links = [];
  for (let start = 1; start <= count; start += size) {
    const text = size === 1 ? String(start) : `${start}–${Math.min(count, start + size - 1)}`;
    links.push(html("a", { href: addressOf(start), "aria-current": start === first && "true" }, text));
  }
  return links.length > 1 && html("nav", { class: "pager", "aria-label": label }, html("span", {}, label), links);
}

/**
 * Where an address says that a stretch of a list begins, from 1.
 * @param {string | undefined} part
 * @param {number} count
 */
export function firstOf(part, count) {
  const first = Number(part);
  return Number.isInteger(first) && first >= 1 && first <= count ? first : 1;
}
