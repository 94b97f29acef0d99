// What counts as the element that an action is meant for, and why it cannot take input now.

import { mismatch } from "../refs/keys.ts";
import { textOf } from "../view/document-text.ts";
import { controlAround, describe, label } from "../view/outline.ts";
import { isDisabled, roleOf } from "../view/roles.ts";
import { isShown } from "../view/sight.ts";
import { holds, isOnPage, parentOf, shadowOf } from "../view/tree.ts";
import { boxesOfArea, imageOfArea } from "./image-maps.ts";

export type Target = ReturnType<typeof targetOf>;

export interface Fault {
  state: "stale" | "hidden" | "disabled" | "read-only" | "moving" | "covered";
  /** For `stale` the whole refusal, and for `covered` what is in the way. */
  detail?: string;
}

/** What an action needs of its element. */
export interface Needs {
  shown?: boolean;
  enabled?: boolean;
  editable?: boolean;
}

/** @param key Of its ref, if it has one. */
export function targetOf(node: Node, key: number | null | undefined) {
  const element = node instanceof Element ? node : (parentOf(node) ?? document.documentElement);
  const control = controlAround(element);
  let standIns: Element[] | undefined;

  /**
   * What a person presses to reach the element: its labels, or for an editor that takes its keys through a field
   * that nobody can see, the box around that field.
   */
  function findStandIns() {
    if (standIns) return standIns;
    const { labels } = element as HTMLInputElement;
    standIns = [...(labels ?? [])];
    if (!/^(textbox|combobox|searchbox)$/.test(roleOf(element))) return standIns;
    const isSpeck = (one: Element) => one.clientWidth <= 4 || one.clientHeight <= 4;
    const { opacity, zIndex } = getComputedStyle(element);
    if (!isSpeck(element) && opacity !== "0" && !(Number(zIndex) < 0)) return standIns;
    let box = parentOf(element);
    while (box && isSpeck(box)) box = parentOf(box);
    if (box && box !== document.body && box !== document.documentElement) standIns.push(box);
    return standIns;
  }

  /** The element's shadow roots, which may be closed, the innermost first. */
  function roots() {
    const found = [];
    for (let root = element.getRootNode(); root instanceof ShadowRoot; root = root.host.getRootNode()) found.push(root);
    return found;
  }

  /** The innermost element at a point, starting from one that is known to be there. */
  function hitAt(x: number, y: number, outer: Element | null = document.elementFromPoint(x, y)) {
    for (let hit = outer; hit;) {
      const host = hit;
      const root = shadowOf(host) ?? roots().find((one) => one.host === host);
      hit = root?.elementFromPoint(x, y) ?? null;
      if (hit && hit !== host && hit.getRootNode() === root) continue;
      // Text that is slotted into a component is reported as the component itself.
      const range = document.createRange();
      const slotted = [...(root ? host.childNodes : [])].find((child) => {
        if (!(child instanceof Text)) return false;
        range.selectNode(child);
        return [...range.getClientRects()].some((box) => isIn(box, x, y));
      });
      return slotted ? (parentOf(slotted) ?? host) : host;
    }
    return undefined;
  }

  function isIn(box: DOMRect, x: number, y: number) {
    return x >= box.left && x <= box.right && y >= box.top && y <= box.bottom;
  }

  /** Whether a control inside the element is all that the element shows, as the link in a heading is. */
  function isWrapped(inner: Element) {
    const said = textOf(inner, 200);
    if (said !== textOf(element, 200)) return false;
    const [part, whole] = [inner.getBoundingClientRect(), element.getBoundingClientRect()];
    // A picture with a name of its own is more than the button that lies on it.
    const { name } = describe(element);
    const isNamesake = said !== "" && (!name || name === describe(inner).name);
    return isNamesake || part.width * part.height >= 0.5 * whole.width * whole.height;
  }

  /**
   * A dropdown is often a search field and a box that shows the choice, one over the other. Whichever of them is the
   * combobox, a press on the other opens it.
   */
  function isPartOfDropdown(hit: Element, pressed: Element | undefined) {
    if (roleOf(element) !== "combobox") return false;
    if (holds(element, hit)) return pressed?.matches("input:read-write") ?? false;
    const box = parentOf(element);
    if (!box || !holds(box, hit) || (pressed && !holds(pressed, element))) return false;
    return box.getBoundingClientRect().height <= 2 * element.getBoundingClientRect().height;
  }

  /** Whether a press on `hit` is a press on the element. One on another control inside it is not. */
  function accepts(hit: Element | undefined) {
    if (!hit) return false;
    if (hit === element) return true;
    const holder = holds(element, hit) ? element : findStandIns().find((one) => holds(one, hit));
    const pressed = controlAround(hit);
    if (isPartOfDropdown(hit, pressed)) return true;
    if (!holder) {
      const isPart = control !== undefined && control !== element && pressed === control;
      return isPart && getComputedStyle(element).pointerEvents === "none";
    }
    if (!pressed || holds(pressed, holder) || pressed === element) return true;
    if (holder instanceof HTMLLabelElement && holder.control === pressed) return true;
    return holder === element && ((element instanceof HTMLElement && element.isContentEditable) || isWrapped(pressed));
  }

  function fault({ shown, enabled, editable }: Needs): Fault | undefined {
    const gone = isOnPage(node) ? undefined : "The element has left the page. Call read_page for what is there.";
    const stale = typeof key === "number" ? mismatch(key) : gone;
    if (stale) return { state: "stale", detail: stale };
    const drawn = (node instanceof HTMLAreaElement && imageOfArea(node)) || node;
    if (shown && !isShown(drawn) && !findStandIns().some(isShown)) return { state: "hidden" };
    const subject = (control instanceof HTMLLabelElement && control.control) || control || element;
    if (enabled && isDisabled(subject)) return { state: "disabled" };
    const takesText = /^(textarea|text|search|url|tel|email|password|number|date.*|time|month|week)$/;
    const field = element as HTMLInputElement;
    const isLocked = (field.readOnly && takesText.test(field.type)) || element.ariaReadOnly === "true";
    return editable && isLocked ? { state: "read-only" } : undefined;
  }

  function coveredBy(hit: Element | undefined): Fault {
    return { state: "covered", detail: hit ? label(controlAround(hit) ?? hit) : "the edge of the window" };
  }

  /** The boxes of the node itself. One that has none of its own is where its content is. */
  function ownBoxes() {
    if (node instanceof HTMLAreaElement) return boxesOfArea(node);
    const boxes = node instanceof Element ? [...node.getClientRects()].filter((box) => box.width && box.height) : [];
    return boxes.length ? boxes : contentBoxes();
  }

  function contentBoxes() {
    const range = document.createRange();
    range.selectNodeContents(node);
    return [...range.getClientRects()].slice(0, 20);
  }

  return {
    element,
    control,
    roots,
    hitAt,
    accepts,
    fault,
    coveredBy,
    ownBoxes,
    /** A line of text is pressed on its words, and not on the empty space after them. */
    wordBoxes: () => (control || element.childElementCount > 5 ? [] : contentBoxes()),
    standInBoxes: () => findStandIns().flatMap((one) => [...one.getClientRects()]),
    liesAt: (x: number, y: number): boolean => ownBoxes().some((box) => isIn(box, x, y)),
  };
}
