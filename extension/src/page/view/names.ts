// The name of an element, by the steps of the W3C's Accessible Name and Description Computation, and a
// guess from the markup for a control that those steps leave nameless.

import { isField, isInteractive, roleOf } from "./roles.ts";
import { asDrawn, dots, generatedText, isMasked, tidy, valueOf } from "./text.ts";
import { childrenOf, memo, shownChildrenOf } from "./tree.ts";

const FROM_CONTENT =
  /^(button|link|checkbox|radio|switch|option|tab|treeitem|menuitem\w*|disclosure|heading|tooltip|columnheader)$/;
/** What a control holds of these is not part of its name. */
const APART = /^(group|menu|menubar|tree|treegrid|grid|dialog|tabpanel|toolbar|navigation|iframe)$/;
const CAPTIONS = new Map([
  ["fieldset", ":scope > legend"],
  ["table", ":scope > caption"],
  ["svg", ":scope > title"],
]);
const NAMELESS = new Set(["td", "tr", "li", "ul", "div", "span"]);
const ENOUGH_CHARS = 1000;
/** Words of class names and ids that say how a thing looks, and not what it is. */
const STYLING = new Set(
  `icon icons ico btn button svg img image fa fas far fab bi mdi glyphicon lucide material mui root css sc js ui el
    solid regular outline outlined small medium large sm md lg xl xs primary secondary default base size color font
    flex inline block wrapper container inner item text cursor pointer active hover focus png jpg gif webp`.split(
    /\s+/,
  ),
);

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
}

/** @param options `known`: the text of its content, if that has been read already. */
export function nameOf(
  element: Element,
  role: string,
  { known, withoutControls = false }: { known?: string; withoutControls?: boolean } = {},
): { name: string; from: "label" | "content" | "hint" } {
  if (!element.hasAttributes() && NAMELESS.has(element.localName)) return { name: "", from: "hint" };
  const naming = {
    subject: element,
    visited: new Set([element]),
    withoutControls,
    referred: false,
    hiddenToo: false,
  };
  const given = tidy(givenName(element, naming));
  if (given) return { name: given, from: "label" };
  const content = FROM_CONTENT.test(role) ? tidy(known ?? contentOf(element, getComputedStyle(element), naming)) : "";
  if (content) return { name: content, from: "content" };
  const hint = ["title", "placeholder", "aria-placeholder"].map((name) => element.getAttribute(name)).find(Boolean);
  return { name: tidy(hint ?? ""), from: "hint" };
}

function givenName(element: Element, naming: Naming): string {
  if (!naming.referred && element.hasAttribute("aria-labelledby")) {
    const parts = (element.ariaLabelledByElements ?? []).map((label) => {
      const hiddenToo = !label.checkVisibility({ visibilityProperty: true }) || label.ariaHidden === "true";
      return partOf(label, { ...naming, visited: new Set(), referred: true, hiddenToo });
    });
    if (parts.join("").trim()) return parts.join(" ");
  }
  const label = element.getAttribute("aria-label");
  return label?.trim() ? label : nativeName(element, naming);
}

function nativeName(element: Element, naming: Naming) {
  const tag = element.localName;
  if (element === naming.subject && /^(input|select|textarea|button|meter|output|progress)$/.test(tag)) {
    const labelled = labelsOf(element).map((label) => partOf(label, naming));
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
  if (tag === "img" || tag === "area") return element.getAttribute("alt") ?? "";
  if (element instanceof HTMLOptionElement || element instanceof HTMLOptGroupElement) return element.label;
  const selector = CAPTIONS.get(tag);
  const caption = selector && element.querySelector(selector);
  return caption ? (tag === "svg" ? caption.textContent : partOf(caption, naming)) : "";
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
  const style = getComputedStyle(element);
  if (!naming.hiddenToo && (style.display === "none" || element.getAttribute("aria-hidden") === "true")) return "";
  if (element.localName === "br") return " ";
  const role = roleOf(element);
  if (naming.withoutControls && !naming.referred && role !== "link" && isInteractive(role)) return " ";
  const shown = naming.hiddenToo || style.visibility === "visible";
  if (shown && element !== naming.subject && (isField(role) || role === "combobox" || role === "listbox")) {
    const value = element.getAttribute("aria-valuetext") ?? element.getAttribute("aria-valuenow") ?? valueOf(element);
    if (value) return ` ${isMasked(element) ? dots(value) : value} `;
  }
  const given = shown ? givenName(element, naming) : "";
  if (given.trim()) return ` ${given} `;
  if (!naming.referred && APART.test(role)) return " ";
  const content = element instanceof HTMLSelectElement ? "" : contentOf(element, style, naming);
  if (!content.trim() && shown && role && element.hasAttribute("title")) return ` ${element.getAttribute("title")} `;
  return /^(inline|contents)$/.test(style.display) ? content : ` ${content} `;
}

function contentOf(element: Element, style: CSSStyleDeclaration, naming: Naming) {
  const shown = naming.hiddenToo || style.visibility === "visible";
  const [before = "", after = ""] = generatedText(element) ?? [];
  let content = before;
  const whole = naming.hiddenToo && element.localName !== "textarea";
  for (const child of whole ? childrenOf(element) : shownChildrenOf(element, style)) {
    if (child instanceof Element) content += partOf(child, naming);
    else if (child instanceof Text && shown) content += asDrawn(child.data, style);
    if (content.length > ENOUGH_CHARS && (content = content.replace(/\s+/g, " ")).length > ENOUGH_CHARS) break;
  }
  return content + after;
}

/** A name for an icon, from what its maker called it: "trash" for `<i class="fa fa-trash">`. */
export function guessName(element: Element) {
  const parts = [element, ...Array.prototype.slice.call(element.querySelectorAll("*"), 0, 5)];
  const values = (attributes: string[]) =>
    attributes.flatMap((name) => parts.map((part) => (part.getAttribute(name) ?? "") as string));
  const said = values(["aria-label", "title", "alt", "data-tooltip", "data-title"]).find((value) => value.trim());
  if (said) return tidy(said);
  const files = values(["src", "href", "xlink:href"])
    .filter((url) => !/^(data|blob|javascript):/.test(url))
    .map((url) => /([^/#]*)\/?$/.exec(url.replace(/\?[^#]*/, "").slice(-200))?.[1] ?? "");
  const marks = values(["data-icon", "data-action", "data-testid", "name"]);
  const classes = values(["class"]);
  const icons = classes.map((list) => list.match(/\b(fa|bi|mdi|icon|lucide|codicon)-[\w-]+|[\w-]+-icon\b/g)?.join(" "));
  for (const written of [...marks, ...icons, ...files, ...values(["id"]), ...classes]) {
    const words = (written ?? "")
      .split(/\s+/)
      .filter((token) => !/\d.*[a-z]|[:[]/i.test(token))
      .flatMap((token) =>
        token
          .replace(/(?<=[a-z])(?=[A-Z])/g, " ")
          .toLowerCase()
          .split(/[^\p{L}]+/u),
      )
      .filter((word) => word.length > 1 && !STYLING.has(word));
    if (words.length) return [...new Set(words)].slice(0, 3).join(" ");
  }
  return "unlabelled";
}
