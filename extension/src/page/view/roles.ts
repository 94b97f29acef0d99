// The role of an element, by ARIA and its mapping of HTML. An element that only groups others has none.

import { internals, memo } from "./tree.ts";

const setOf = (words: string) => new Set(words.split(/\s+/));
const mapOf = (byRole: Record<string, string>) =>
  new Map(Object.entries(byRole).flatMap(([role, keys]) => keys.split(" ").map((key) => [key, role])));

const FIELDS = setOf("textbox searchbox spinbutton slider date datetime time color");
const CONTROLS = setOf(`button link checkbox radio switch combobox listbox option tab treeitem menuitem
    menuitemcheckbox menuitemradio disclosure`);
const CELLS = setOf("cell gridcell columnheader rowheader");
const STRUCTURES = setOf(`alert alertdialog application article banner blockquote cell columnheader complementary
    contentinfo definition dialog document feed figure form grid gridcell group heading image list listitem log main
    marquee math menu menubar meter navigation note progressbar radiogroup region row rowheader scrollbar search
    separator status table tablist tabpanel term timer toolbar tooltip tree treegrid`);
const GROUPING = setOf(`generic paragraph rowgroup strong emphasis code mark time caption subscript superscript
    insertion deletion`);
const ALIASES = mapOf({
  image: "img graphics-symbol",
  list: "directory",
  link: "doc-backlink doc-biblioref doc-glossref doc-noteref",
});
const BY_TAG = mapOf({
  article: "article",
  blockquote: "blockquote",
  button: "button",
  canvas: "canvas",
  complementary: "aside",
  definition: "dd",
  dialog: "dialog",
  figure: "figure",
  form: "form",
  group: "fieldset details optgroup",
  heading: "h1 h2 h3 h4 h5 h6",
  iframe: "iframe frame",
  embed: "embed",
  list: "ul ol menu",
  listitem: "li",
  main: "main",
  math: "math",
  meter: "meter",
  navigation: "nav",
  option: "option",
  progressbar: "progress",
  search: "search",
  separator: "hr",
  status: "output",
  term: "dt",
  textbox: "textarea",
  video: "video",
  audio: "audio",
});
const BY_TYPE = mapOf({
  button: "button submit reset image file",
  checkbox: "checkbox",
  radio: "radio",
  slider: "range",
  spinbutton: "number",
  searchbox: "search",
  date: "date",
  datetime: "datetime-local month week",
  time: "time",
  color: "color",
});

export function roleOf(element: Element) {
  const declared = element.getAttribute("role") ?? internals.get(element)?.role;
  for (const word of declared ? declared.toLowerCase().split(/\s+/) : []) {
    const given = ALIASES.get(word) ?? word;
    if (GROUPING.has(given)) return isEditor(element) ? "textbox" : "";
    if (given === "none" || given === "presentation") return keepsRole(element) ? nativeRole(element) : "";
    if (given === "region" && !hasOwnName(element)) continue;
    if (isInteractive(given) || STRUCTURES.has(given)) return given;
  }
  return nativeRole(element);
}

/** What takes the focus or has a label cannot give up its role. */
function keepsRole(element: Element) {
  const native = nativeRole(element);
  const isLabelled = ["aria-label", "aria-labelledby"].some((name) => element.hasAttribute(name));
  return isInteractive(native) || native === "iframe" || isLabelled;
}

export function isPresentational(element: Element) {
  return /^\s*(none|presentation)\b/i.test(element.getAttribute("role") ?? "") && !keepsRole(element);
}

function nativeRole(element: Element): string {
  const tag = element.localName;
  if (tag === "input" && element instanceof HTMLInputElement) {
    const role = BY_TYPE.get(element.type) ?? "textbox";
    if (role === "checkbox" && element.hasAttribute("switch")) return "switch";
    return element.list && /^(textbox|searchbox|spinbutton)$/.test(role) ? "combobox" : role;
  }
  if (tag === "select" && element instanceof HTMLSelectElement) {
    return element.size > 1 || (element.multiple && element.size !== 1) ? "listbox" : "combobox";
  }
  if (tag !== "html" && isEditor(element)) return "textbox";
  switch (tag) {
    case "a":
    case "area":
      return element.hasAttribute("href") || element.hasAttribute("xlink:href") ? "link" : "";
    case "img":
      return element.getAttribute("alt") === "" && !hasOwnName(element) ? "" : "image";
    case "svg":
      return hasOwnName(element) || element.querySelector(":scope > title") ? "image" : "";
    case "section":
      return hasOwnName(element) ? "region" : "";
    case "summary":
      return element.matches("details > *") ? "disclosure" : "";
    case "header":
    case "footer":
      if (element.matches(":is(article, aside, main, nav, section) *")) return "";
      return tag === "header" ? "banner" : "contentinfo";
    case "table":
      return holdsData(element as HTMLTableElement) ? "table" : "";
    case "tr":
    case "td":
    case "th":
      return tablePartRole(element, tag);
    default:
      return BY_TAG.get(tag) ?? "";
  }
}

function tablePartRole(element: Element, tag: string) {
  const table = element.closest("table");
  const tableRole = table ? memo(table, () => roleOf(table)) : "";
  if (!isTable(tableRole)) return "";
  if (tag === "tr") return "row";
  if (tag === "td") return tableRole === "table" ? "cell" : "gridcell";
  const scope = element.getAttribute("scope") ?? "";
  const besideData = !element.closest("thead") && element.nextElementSibling?.localName === "td";
  return scope.startsWith("row") || (!scope && besideData) ? "rowheader" : "columnheader";
}

/** Older pages use tables to lay themselves out. */
function holdsData(table: HTMLTableElement) {
  const first = table.rows[0];
  if (table.caption || table.tHead || hasOwnName(table) || first?.cells[0]?.localName === "th") return true;
  return table.rows[1] !== undefined && first?.cells[1] !== undefined && !table.querySelector("table");
}

function isEditor(element: Element) {
  if (element.localName === "body") return element instanceof HTMLElement && element.isContentEditable;
  if (!element.hasAttribute("contenteditable") || !(element instanceof HTMLElement)) return false;
  return element.isContentEditable && !element.parentElement?.isContentEditable;
}

function hasOwnName(element: Element) {
  return ["aria-label", "aria-labelledby", "title"].some((name) => element.getAttribute(name)?.trim());
}

export function isInteractive(role: string) {
  return CONTROLS.has(role) || FIELDS.has(role);
}

/** An ARIA state or property, from the element's attribute or else from its `ElementInternals`. */
export function ariaOf(element: Element, name: string) {
  return element.getAttribute(`aria-${name}`) ?? internals.get(element)?.states[name];
}

export function isDisabled(element: Element) {
  if (element.matches(":disabled") || internals.get(element)?.states.disabled === "true") return true;
  for (let at: Element | undefined = element; at; at = (at.getRootNode() as ShadowRoot).host) {
    const saying = at.closest("[aria-disabled=true], [aria-disabled=false]");
    if (saying) return saying.getAttribute("aria-disabled") === "true";
  }
  return false;
}

export const isField = (role: string) => FIELDS.has(role);

export const isCell = (role: string) => CELLS.has(role);

export const isTable = (role: string) => role === "table" || role === "grid" || role === "treegrid";
