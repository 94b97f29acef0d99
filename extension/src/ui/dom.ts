// What the extension's pages share: the line to the worker, and building elements. Titles and names come
// from pages and agents, so they only ever become text nodes.

import type { Commands, View } from "./backend.ts";

let worker: chrome.runtime.Port;

/** @param render Called now and at each change. */
export function follow(render: (view: View) => void) {
  worker = chrome.runtime.connect();
  worker.onMessage.addListener(({ view, problem }) => (view ? render(view) : (byId("problem").textContent = problem)));
  worker.onDisconnect.addListener(() => setTimeout(follow, 200, render));
}

export function send<C extends keyof Commands>(command: C, ...args: Parameters<Commands[C]>) {
  byId("problem").textContent = "";
  worker.postMessage({ command, args });
}

export function byId(id: string) {
  return document.getElementById(id) as HTMLInputElement;
}

export function element(tag: string, className: string, ...children: (Node | string | false | undefined)[]) {
  const made = Object.assign(document.createElement(tag), { className });
  for (const child of children) if (child) made.append(child);
  return made;
}

/** @param pressed Only a real click or key press gets here. */
export function button(label: Node | string, pressed: () => void, className = "") {
  const made = element("button", className, label) as HTMLButtonElement;
  made.type = "button";
  made.addEventListener("click", (event) => event.isTrusted && pressed());
  return made;
}

/** Shows `data` in a container. An unchanged list is left alone, so that nothing moves under the pointer. */
export function fill<T>(id: string, data: T, build: (data: T) => Node[]) {
  const container = byId(id);
  const shown = JSON.stringify(data);
  if (container.dataset.shown === shown) return;
  container.dataset.shown = shown;
  const buttons = () => [...container.querySelectorAll("button")];
  const focused = buttons().find((one) => one === document.activeElement);
  const wasAlone = buttons().length === 1;
  container.replaceChildren(...build(data));
  // The keyboard stays on the same button of the same row, and on none rather than on another's.
  if (focused)
    buttons()
      .find((one) => (wasAlone && buttons().length === 1) || placeOf(one) === placeOf(focused))
      ?.focus();
}

function placeOf(button: HTMLElement) {
  return [button.textContent, button.closest("li, section")?.querySelector(".agent, .grow")?.textContent].join();
}

/** An entry's outcome, which stands out if it is a failure or a refusal. */
export function outcomeOf(outcome: string) {
  return element("span", /\b(run|no|never|lost)\b/.test(outcome) ? "never" : "muted", outcome);
}
