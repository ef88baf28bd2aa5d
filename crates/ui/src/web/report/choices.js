// Remembers what the reader chose in a view, so that the Back button returns to it as it was left.

/**
 * @typedef {object} Choices
 * @property {string[]} values of the search boxes and lists
 * @property {(string | null)[]} orders of the tables' columns
 * @property {number[]} lefts how far each wide table is scrolled
 * @property {number} top
 */

/** @type {Map<number, Choices>} */
const kept = new Map();
/** By the time that a view is left, the browser may have scrolled to the top for the next. */
let top = 0;
addEventListener("click", () => (top = scrollY), true);
addEventListener("scrollend", () => (top = scrollY));

/** @param {HTMLElement} view */
function fieldsIn(view) {
  return /** @type {HTMLInputElement[]} */ ([...view.querySelectorAll("[type=search], select:not(.player *)")]);
}

/**
 * @param {number} entry
 * @param {HTMLElement} view
 */
export function keepChoices(entry, view) {
  kept.set(entry, {
    values: fieldsIn(view).map(field => field.value),
    orders: [...view.querySelectorAll("thead th")].map(head => head.getAttribute("aria-sort")),
    lefts: [...view.querySelectorAll(".scrolls")].map(box => box.scrollLeft),
    top,
  });
}

/**
 * @param {number} entry
 * @param {HTMLElement} view
 */
export function restoreChoices(entry, view) {
  const choices = kept.get(entry);
  top = choices?.top ?? 0;
  if (!choices) return;
  for (const [index, field] of fieldsIn(view).entries()) {
    if (field.value === (choices.values[index] ?? field.value)) continue;
    field.value = choices.values[index];
    field.dispatchEvent(new Event(field.matches("select") ? "change" : "input"));
  }
  for (const [index, head] of view.querySelectorAll("thead th").entries()) {
    // Each click on a column's heading turns its order round, so two reach either.
    for (let clicks = 0; clicks < 2 && choices.orders[index]; clicks++) {
      if (head.getAttribute("aria-sort") !== choices.orders[index]) head.querySelector("button")?.click();
    }
  }
  for (const [index, box] of view.querySelectorAll(".scrolls").entries()) box.scrollLeft = choices.lefts[index] ?? 0;
  scrollTo(0, choices.top);
}
