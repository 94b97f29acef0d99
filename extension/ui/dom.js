// What the extension's pages share: the line to the worker, and building elements. Titles and names come
// from pages and agents, so they only ever become text nodes.

/** @import {Commands, View} from "./backend.js" */

/** @type {chrome.runtime.Port} */
let worker;

/** @param {(view: View) => void} render Called now and at each change. */
export function follow(render) {
  worker = chrome.runtime.connect();
  worker.onMessage.addListener(({ view, problem }) => (view ? render(view) : (byId("problem").textContent = problem)));
  worker.onDisconnect.addListener(() => setTimeout(follow, 200, render));
}

/**
 * @template {keyof Commands} C
 * @param {C} command
 * @param {Parameters<Commands[C]>} args
 */
export function send(command, ...args) {
  byId("problem").textContent = "";
  worker.postMessage({ command, args });
}

/** @param {string} id */
export function byId(id) {
  return /** @type {HTMLInputElement} */ (document.getElementById(id));
}

/**
 * @param {string} tag
 * @param {string} className
 * @param {...(Node | string | false | undefined)} children
 */
export function element(tag, className, ...children) {
  const made = Object.assign(document.createElement(tag), { className });
  for (const child of children) if (child) made.append(child);
  return made;
}

/**
 * @param {Node | string} label
 * @param {() => void} pressed Only a real click or key press gets here.
 */
export function button(label, pressed, className = "") {
  const made = /** @type {HTMLButtonElement} */ (element("button", className, label));
  made.type = "button";
  made.addEventListener("click", (event) => event.isTrusted && pressed());
  return made;
}

/**
 * Shows `data` in a container. An unchanged list is left alone, so that nothing moves under the pointer.
 * @template T
 * @param {string} id
 * @param {T} data
 * @param {(data: T) => Node[]} build
 */
export function fill(id, data, build) {
  const container = byId(id);
  const shown = JSON.stringify(data);
  if (container.dataset.shown === shown) return;
  container.dataset.shown = shown;
  container.replaceChildren(...build(data));
}
