// The one rule for keys and focus, on every page.
//
// A key goes to the control that has the focus if that control has a use for it, and otherwise to the page: to the
// game, or to the player. A control that is used with the pointer gives the focus back afterwards, unless it takes
// text. So only someone who reached a control by keyboard finds their keys going to it.

const TEXT_BOXES = "textarea, input:not([type=range], [type=checkbox])";
const POINTED_CONTROLS = "button, a, summary, input[type=range], input[type=checkbox], .scrolls, .log";

/**
 * Calls `handle` for each key that no control uses.
 * @param {(event: KeyboardEvent) => boolean} handle returns whether it used the key
 * @param {AbortSignal} [signal]
 */
export function onPageKey(handle, signal) {
  const press = (/** @type {KeyboardEvent} */ event) => {
    const isTaken = event.defaultPrevented || event.altKey || event.ctrlKey || event.metaKey;
    if (!isTaken && !usesKey(/** @type {Element} */ (event.target), event.key) && handle(event)) event.preventDefault();
  };
  document.addEventListener("keydown", press, { signal });
}

/**
 * @param {Element} control
 * @param {string} key
 */
function usesKey(control, key) {
  if (control.matches(`${TEXT_BOXES}, select, dialog *`)) return true;
  if (control.matches("[type=range], .scrolls")) return /^(Arrow|Page|Home|End)/.test(key);
  return control.matches("button, a, summary, input") && [" ", "Enter"].includes(key);
}

/**
 * Makes a group of buttons one stop of the Tab key, at the pressed one. The up and down keys move among them.
 * @param {HTMLElement} group
 */
export function roveWithin(group) {
  group.addEventListener("keydown", event => {
    const step = { ArrowUp: -1, ArrowDown: 1 }[event.key];
    if (!step) return;
    event.preventDefault();
    const buttons = /** @type {HTMLElement[]} */ ([...group.querySelectorAll("button:enabled")]);
    const next = buttons[buttons.findIndex(each => each === event.target) + step];
    next?.focus();
    next?.click();
  });
}

let isPointing = false;
document.addEventListener("pointerdown", () => (isPointing = true), true);
document.addEventListener("keydown", () => (isPointing = false), true);
document.addEventListener("click", () => giveFocusBack(POINTED_CONTROLS));
document.addEventListener("change", () => giveFocusBack(`select, ${POINTED_CONTROLS}`));

/** @param {string} controls */
function giveFocusBack(controls) {
  const focused = document.activeElement;
  const isInDialog = focused?.closest("dialog");
  if (isPointing && !isInDialog && focused instanceof HTMLElement && focused.matches(controls)) focused.blur();
}
