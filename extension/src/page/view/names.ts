// The name of an element, by the steps of the W3C's Accessible Name and Description Computation and its mappings for
// HTML and SVG. Content is taken from what is drawn (`drawn.ts`), with the text that only screen readers get.

import { type Box, isBox, spelled, withMarks } from "./boxes.ts";
import { boxFor } from "./drawn.ts";
import { ariaOf, isField, isInteractive, isPresentational, roleOf } from "./roles.ts";
import { type Sight, isForScreenReaders, sightOf } from "./sight.ts";
import { controlBehind } from "./stand-ins.ts";
import { isMasked } from "./secret-fields.ts";
import { asDrawn, dots, tidy, withoutBlanks } from "./text.ts";
import { childrenOf, isCustom, memo, pass } from "./tree.ts";
import { valueOf } from "./values.ts";

const FROM_CONTENT =
  /^(button|link|checkbox|radio|switch|option|tab|treeitem|menuitem\w*|disclosure|heading|tooltip|columnheader)$/;
/** What a control holds of these is not part of its name. */
const APART = /^(group|menu|menubar|tree|treegrid|grid|dialog|tabpanel|toolbar|navigation|iframe)$/;
const LABELLED = /^(input|select|textarea|button|meter|output|progress)$/;
const CAPTIONS = new Map([
  ["fieldset", "legend"],
  ["table", "caption"],
  ["figure", "figcaption"],
]);
const NAMELESS = new Set(["td", "tr", "li", "ul", "div", "span"]);
const ENOUGH_CHARS = 1000;
const MOST_VISITED = 2000;

/** One computation of a name. */
interface Naming {
  subject: Element;
  visited: Set<Element>;
  /** The controls inside the subject are left out. */
  withoutControls: boolean;
  /** Inside an `aria-labelledby`, where another is not followed. */
  referred: boolean;
  /** Inside a label that is itself hidden, whose hidden text counts. */
  hiddenToo: boolean;
  /** Which text counts though it cannot be seen. Without this, all does. */
  keepsUnseen?: (sight: Sight) => boolean;
}

export interface Name {
  name: string;
  from: "label" | "content" | "hint";
  /** All of it is struck out. That is a state, as on a finished task, so the name itself stays as it was. */
  struck?: boolean;
}

export function nameOf(element: Element, role: string, { withoutControls = false } = {}): Name {
  if (NAMELESS.has(element.localName) && !element.hasAttributes() && !FROM_CONTENT.test(role))
    return { name: "", from: "hint" };
  return pass(() => {
    const known = memo(knownNames, knownNames);
    const last = known.get(element);
    if (last?.role === role) return last.name;
    const visited = new Set<Element>().add(element);
    const name = findName(role, { subject: element, visited, withoutControls, referred: false, hiddenToo: false });
    // With no other element in it, it is the same with controls and without.
    if (visited.size === 1 && !withoutControls) known.set(element, { role, name });
    return name;
  });
}

const knownNames = () => new Map<Element, { role: string; name: Name }>();

function findName(role: string, naming: Naming) {
  const element = naming.subject;
  const given = finished(nameOfHiddenControl(element, role) || givenName(element, naming), "label");
  if (given.name) return given;
  const content = finished(FROM_CONTENT.test(role) ? ownContent(element, role, naming) : "", "content");
  if (content.name) return content;
  const hints = ["title", "placeholder", "aria-placeholder"].map((name) => element.getAttribute(name) ?? "");
  return finished(hints.find(tidy) ?? "", "hint");
}

/**
 * Beside text that can be seen, only a control's words for screen readers count. A transparent "Saved" that waits inside
 * a button is no part of its name.
 */
function ownContent(element: Element, role: string, naming: Naming) {
  if (!boxFor(element, MOST_VISITED)?.seenChars) return contentOf(element, naming);
  return contentOf(element, { ...naming, keepsUnseen: isInteractive(role) ? isForScreenReaders : () => false });
}

function finished(written: string, from: Name["from"]): Name {
  if (!written) return { name: "", from };
  const name = tidy(withoutBlanks(withMarks(written)));
  const whole = written.includes("\ufdd5") && /^~~([^~]*)~~$/.exec(name);
  return whole ? { name: whole[1] ?? "", from, struck: true } : { name, from };
}

/** A widget's own label is often its value, so that of the control which it stands in for comes first. */
function nameOfHiddenControl(widget: Element, role: string) {
  const control = /^(combobox|listbox|textbox|searchbox|button)$/.test(role) && controlBehind(widget);
  if (!control) return "";
  const visited = new Set([control, widget]);
  return givenName(control, { subject: control, visited, withoutControls: false, referred: false, hiddenToo: false });
}

function givenName(element: Element, naming: Naming): string {
  if (!naming.referred && element.hasAttribute("aria-labelledby")) {
    const labels = element.ariaLabelledByElements ?? [];
    const parts = labels.map((label) => labelText(label, { ...naming, visited: new Set(), referred: true }));
    // What has given its text by reference does not give it again as content.
    if (parts.join("").trim()) return (labels.forEach((label) => naming.visited.add(label)), parts.join(" "));
  }
  const label = element instanceof HTMLSlotElement ? "" : ariaOf(element, "label");
  return label?.trim() ? label : nativeName(element, naming);
}

function labelText(label: Element, naming: Naming) {
  const hiddenToo = naming.hiddenToo || !sightOf(label)?.visible || label.closest("[aria-hidden=true]") !== null;
  return partOf(label, { ...naming, hiddenToo, keepsUnseen: undefined });
}

function nativeName(element: Element, naming: Naming) {
  const tag = element.localName;
  if ((element === naming.subject || naming.referred) && (LABELLED.test(tag) || isCustom(element))) {
    const labelled = labelsOf(element).map((label) => labelText(label, naming));
    if (labelled.join("").trim()) return labelled.join(" ");
  }
  if (element instanceof HTMLInputElement) {
    const { type } = element;
    if (type === "image") return element.alt || element.value || element.title || "Submit";
    if (type === "file") return element.multiple ? "Choose Files" : "Choose File";
    if (type === "button") return element.value;
    if (type === "submit" || type === "reset") {
      return element.getAttribute("value") ?? (type === "submit" ? "Submit" : "Reset");
    }
  }
  if (tag === "img" || tag === "area") return isPresentational(element) ? "" : (element.getAttribute("alt") ?? "");
  if (element instanceof HTMLOptionElement || element instanceof HTMLOptGroupElement) return element.label;
  if (element instanceof SVGElement) {
    const title = [...element.children].find((child) => child instanceof SVGTitleElement)?.textContent;
    return isPresentational(element) ? "" : title || (element.getAttribute("xlink:title") ?? "");
  }
  const caption = CAPTIONS.has(tag) && element.querySelector(`:scope > ${CAPTIONS.get(tag)}`);
  return caption ? partOf(caption, naming) : "";
}

/** An element's own `labels` searches the whole document each time, so this does it once for all. */
function labelsOf(control: Element) {
  const root = control.getRootNode() as Document | ShadowRoot;
  const byControl = memo(root, () => Map.groupBy(root.querySelectorAll("label"), (label) => label.control));
  return byControl.get(control as HTMLElement) ?? [];
}

/** What an element adds to the name of another. */
function partOf(element: Element, naming: Naming): string {
  if (naming.visited.has(element) || /^(script|style|title|desc|template)$/.test(element.localName)) return "";
  naming.visited.add(element);
  const sight = sightOf(element);
  if (!naming.hiddenToo && (!sight || element.getAttribute("aria-hidden") === "true")) return "";
  if (element.localName === "br") return " ";
  const role = roleOf(element);
  if (naming.withoutControls && !naming.referred && role !== "link" && isInteractive(role)) return " ";
  const shown = naming.hiddenToo || sight?.visible;
  if (shown && element !== naming.subject && (isField(role) || role === "combobox" || role === "listbox")) {
    const value = embeddedValue(element, role, naming);
    if (value) return ` ${value} `;
  }
  const given = shown ? givenName(element, naming) : "";
  if (given.trim()) return ` ${given} `;
  if (!naming.referred && APART.test(role)) return " ";
  const content = element instanceof HTMLSelectElement || role === "listbox" ? "" : contentOf(element, naming);
  // Beside words that can be seen, the tooltip of a plain icon is no part of a name, in Chrome either.
  const title =
    shown &&
    (role !== "" || !naming.keepsUnseen) &&
    !content.trim() &&
    !isPresentational(element) &&
    element.getAttribute("title");
  if (title) return ` ${title} `;
  const display = sight?.display ?? getComputedStyle(element).display;
  return display === "inline" || display === "contents" ? content : ` ${content} `;
}

/** A control inside the label of another gives its value. */
function embeddedValue(control: Element, role: string, naming: Naming) {
  const inRange = ariaOf(control, "valuetext") ?? ariaOf(control, "valuenow");
  if (inRange) return isMasked(control) ? dots(inRange) : inRange;
  if (control instanceof HTMLSelectElement || isField(role)) return valueOf(control);
  const chosen = [...control.querySelectorAll("[role=option][aria-selected=true]")];
  return chosen.length || role === "listbox"
    ? chosen.map((option) => partOf(option, naming)).join(" ")
    : valueOf(control);
}

function contentOf(element: Element, naming: Naming) {
  const box = naming.hiddenToo ? undefined : boxFor(element, MOST_VISITED);
  const owned = element.hasAttribute("aria-owns") ? ownedBy(element) : [];
  const content = box ? drawnContent(box, naming) : hiddenContent(element, naming);
  return content + owned.map((one) => partOf(one, naming)).join("");
}

function drawnContent(box: Box, naming: Naming) {
  const counts = (sight: Sight) => naming.keepsUnseen?.(sight) ?? true;
  let content = "";
  for (const child of box.children) {
    if (!isBox(child)) content += child.source !== "icon" && (child.seen || counts(box.sight)) ? spelled(child) : "";
    else if (!child.sight.veil || child.seenChars || counts(child.sight)) content += partOf(child.element, naming);
    if (content.length > ENOUGH_CHARS && (content = content.replace(/\s+/g, " ")).length > ENOUGH_CHARS) break;
  }
  return content;
}

/** What is not drawn has no box, and is read from the markup. */
function hiddenContent(element: Element, naming: Naming) {
  if (element instanceof HTMLTextAreaElement) return "";
  const style = getComputedStyle(element);
  let content = "";
  for (const child of childrenOf(element)) {
    if (child instanceof Element) content += partOf(child, naming);
    else if (child instanceof Text) content += asDrawn(child.data, style);
    if (content.length > ENOUGH_CHARS && (content = content.replace(/\s+/g, " ")).length > ENOUGH_CHARS) break;
  }
  const drawn = sightOf(element) && boxFor(element, MOST_VISITED);
  const [before, after] = [drawn?.children[0], drawn?.children.slice(1).at(-1)].map((child) =>
    child && !isBox(child) && child.source === "style" ? child.words : "",
  );
  return `${before}${content}${after}`;
}

function ownedBy(owner: Element) {
  const root = owner.getRootNode() as Document | ShadowRoot;
  const ids = owner.getAttribute("aria-owns")?.split(/\s+/) ?? [];
  return ids.flatMap((id) => root.getElementById(id) ?? []);
}
