// Builds elements. Strings become text nodes and never markup, so whatever users wrote stays text.

/** @typedef {Node | string | null | undefined | false} Child */
/** @typedef {Record<string, string | number | boolean | null | undefined>} Attributes */

const CONTROLS = "button:enabled, a[href], input, select, textarea, [tabindex]";

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {...(Child | Child[])} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function html(tag, attributes = {}, ...children) {
  return filled(document.createElement(tag), attributes, children);
}

/**
 * @param {keyof SVGElementTagNameMap} tag
 * @param {Attributes} attributes
 * @param {...(Child | Child[])} children
 * @returns {SVGElement}
 */
export function svg(tag, attributes = {}, ...children) {
  return filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/**
 * Replaces the children of `parent`. If the focus was among them, it goes to the new control that takes that place.
 * @param {Element} parent
 * @param {...(Child | Child[])} children
 */
export function fill(parent, ...children) {
  const focused = document.activeElement;
  const controls = () => /** @type {HTMLElement[]} */ ([...parent.querySelectorAll(CONTROLS)]);
  const place = focused !== parent && parent.contains(focused) ? controls().findIndex(each => each === focused) : -1;
  parent.replaceChildren();
  filled(parent, {}, children);
  if (place < 0) return;
  const now = controls();
  (now.find(each => each === focused) ?? now[place] ?? now.at(-1))?.focus({ preventScroll: true });
}

/**
 * Turns a button on or off. Unlike `disabled`, this lets it keep the focus.
 * @param {HTMLButtonElement} control
 * @param {boolean} isEnabled
 */
export function setEnabled(control, isEnabled) {
  control.ariaDisabled = String(!isEnabled);
}

/**
 * Hides or shows a control. If it is hidden while it has the focus, `heir` takes that.
 * @param {HTMLElement} control
 * @param {boolean} isShown
 * @param {HTMLElement} heir
 */
export function setShown(control, isShown, heir) {
  if (!isShown && document.activeElement === control) heir.focus({ preventScroll: true });
  control.hidden = !isShown;
}

/**
 * @template {Element} Made
 * @param {Made} element
 * @param {Attributes} attributes
 * @param {(Child | Child[])[]} children
 * @returns {Made}
 */
function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value === true) {
      element.setAttribute(name, "");
    } else if (value !== false && value !== null && value !== undefined) {
      element.setAttribute(name, String(value));
    }
  }
  for (const child of children.flat()) {
    if (child) element.append(child);
  }
  return element;
}

/**
 * @param {Child | Child[]} label
 * @param {(event: MouseEvent) => void} action
 * @param {Attributes} attributes
 */
export function button(label, action, attributes = {}) {
  const made = html("button", { type: "button", ...attributes }, label);
  made.addEventListener("click", event => made.ariaDisabled === "true" || action(event));
  return made;
}

/**
 * Wraps content that may be wider than the screen in a box that scrolls, by keyboard too.
 * @param {string} label
 * @param {Child} content
 */
export function scroller(label, content) {
  return html("div", { class: "scrolls", role: "region", "aria-label": label, tabindex: 0 }, content);
}

/**
 * Renders a message from the program, turning the text between backticks into `<code>`.
 * @param {string} message
 */
export function prose(message) {
  return message.split(/`([^`]+)`/).map((part, index) => (index % 2 === 1 ? html("code", {}, part) : part));
}
