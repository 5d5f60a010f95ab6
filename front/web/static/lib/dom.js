// Small helpers for the page. Text goes in as text, never as markup.

/**
 * Makes an element.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} [properties]
 * @param {...(Node | string)} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/**
 * Finds an element that the page must have.
 * @template {Element} [T=HTMLElement]
 * @param {string} selector
 * @param {new () => T} [kind]
 * @returns {T}
 */
export function find(selector, kind) {
  const element = document.querySelector(selector);
  if (!(element instanceof (kind ?? HTMLElement))) throw new Error(`the page has no ${selector}`);
  return /** @type {T} */ (/** @type {Element} */ (element));
}

/**
 * @param {string} selector
 * @param {ParentNode} [within]
 * @returns {HTMLElement[]}
 */
export function findAll(selector, within = document) {
  return /** @type {HTMLElement[]} */ ([...within.querySelectorAll(selector)]);
}

/**
 * Fetches one of the site's pages, to take a part from it.
 * @param {string} url
 * @returns {Promise<Document | null>} null if it cannot be had
 */
export async function fetchPage(url) {
  try {
    const response = await fetch(url, { headers: { Accept: "text/html" } });
    return response.ok ? new DOMParser().parseFromString(await response.text(), "text/html") : null;
  } catch {
    return null;
  }
}

/**
 * Whether a key belongs to a field, a dialog or the browser rather than to the game.
 * @param {KeyboardEvent} event
 * @returns {boolean}
 */
export function isForPage(event) {
  const target = /** @type {Element} */ (event.target);
  const fields = "input:not([type]), textarea, select:not(#transport *), dialog";
  return event.ctrlKey || event.metaKey || event.altKey || target.closest(fields) !== null;
}

/**
 * Changes a chat log, and follows its end unless the reader has scrolled up.
 * @param {HTMLElement} log
 * @param {() => void} change
 */
export function followLog(log, change) {
  const atEnd = log.scrollHeight - log.scrollTop - log.clientHeight < 40;
  change();
  if (atEnd) log.scrollTop = log.scrollHeight;
}
