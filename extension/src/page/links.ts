// Where the browser would load a link or a form.

/** Whether a click's button or keys ask for a new tab, whatever the link's own target. */
export function asksForTab({ button, shiftKey, metaKey, ctrlKey }: MouseEvent) {
  return button === 1 || shiftKey || (/Mac/.test(navigator.platform) ? metaKey : ctrlKey);
}

/** The target of links and forms that name none. */
export function baseTarget() {
  return document.querySelector("base[target]")?.getAttribute("target") ?? "";
}

/** A form's attribute, or the one by which its button overrides that. */
export function settingOf(form: HTMLFormElement, submitter: HTMLElement | null | undefined, name: string) {
  // A field's name hides the form's own member of that name.
  return submitter?.getAttribute(`form${name}`) ?? Element.prototype.getAttribute.call(form, name) ?? "";
}

export type Place = "this tab" | "another tab" | "frame";

/** Where a link, a form or a script with this target loads its page. */
export function frameOrTabOf(target: string): Place {
  const own = new Map(Object.entries({ "": window, _self: window, _parent: parent, _top: top })).get(
    target.toLowerCase(),
  );
  const view = own ?? named(top ?? window, target);
  return !view ? "another tab" : view === top ? "this tab" : "frame";
}

function named(view: Window, name: string): Window | undefined {
  const frames = Array.from({ length: view.length }, (_, at) => view[at] ?? []).flat();
  try {
    // A window of another origin tells only the names that it gave its own frames, and throws for any other.
    const frame = frames.find((one) => one === Reflect.get(view, name));
    if (frame ?? view.name === name) return frame ?? view;
  } catch {
    // One of its frames may still have the name.
  }
  return frames.map((frame) => named(frame, name)).find(Boolean);
}
