// The URL hash of each view, such as `#/pairing/ada/bob`. It names entrants, so links survive a change of ranks.

import { html } from "#parts/dom.js";

/** @import { Child } from "#parts/dom.js" */
/** @import { Entrant } from "#report/data.js" */

/**
 * A view builds a page from the parts of its address. Its signal is aborted when the reader navigates away.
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
 * Links to each page of a long list, or false if the list fits on one page.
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
 * Parses the part of an address that says at which item a page starts, counting from 1. The default is 1.
 * @param {string | undefined} part
 * @param {number} count
 */
export function firstOf(part, count) {
  const first = Number(part);
  return Number.isInteger(first) && first >= 1 && first <= count ? first : 1;
}
