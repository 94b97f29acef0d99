// What kind of field an element is, and what it holds.

import { nodeOf } from "../refs/keys.ts";
import { textOf } from "../view/document-text.ts";
import { label } from "../view/outline.ts";
import { ariaOf, isDisabled, roleOf } from "../view/roles.ts";
import { isShown } from "../view/sight.ts";
import { isMasked } from "../view/secret-fields.ts";
import { PICKER_LINK, standInFor, unmarkedPickerOf } from "../view/stand-ins.ts";
import { pass, shadowOf } from "../view/tree.ts";
import { checkedOf } from "../view/states.ts";
import { choicesOf, optionsOf } from "./choices.ts";
import { JQUERY_SUGGESTS, listsOf } from "./options.ts";
import { dateInSections, sectionsOf } from "./sections.ts";

/**
 * `line` is a text input and `lines` a text area. An `editor` keeps its text in elements or in a model of its own. A
 * `stored` input, such as a date, shows its value in another form than it stores, and a date in `sections` has a box for each part. A `list` is a select that the page
 * has built itself, and `choices` are a group of radio buttons or checkboxes.
 * A `widget`, such as a grid or a canvas, may use keys; a `control`, such as a link, takes no text.
 */
export type Kind =
  | "line"
  | "lines"
  | "editor"
  | "stored"
  | "sections"
  | "select"
  | "list"
  | "toggle"
  | "choices"
  | "widget"
  | "control"
  | "nothing";

export interface Field {
  kind: Kind;
  tag: string;
  /** An input's. */
  type: string;
  /** For messages. */
  label: string;
  /** What it holds. If `secret`, no result may show it. */
  text: string;
  /** Of the selection. In an editor, only whether it differs from `end` is known. */
  start: number;
  end: number;
  selected: string;
  /** The text beside the field, where a page shows tags and choices, or an `indirect` editor's text. */
  around: string;
  /** Negative if there is none. */
  maxLength: number;
  placeholder: string;
  checked: boolean | "mixed";
  secret: boolean;
  shown: boolean;
  disabled: boolean;
  readOnly: boolean;
  severalLines: boolean;
  /** An editor that may draw only the lines in view. */
  code: boolean;
  /** It takes keys in an unseen element, and draws its text in others. */
  indirect: boolean;
  /** An editor that does so when plain text is pasted. */
  dropsEmptyLines: boolean;
  /** It offers a list as one types. */
  suggests: boolean;
  /** Its text only narrows the options of a hidden select, and is never its value. */
  onlyNarrows: boolean;
  searches: boolean;
  /** It takes no typing and says that it opens a dialog, as one does that shows a date. */
  opensDialog: boolean;
  /** Of one that the page has built itself. */
  slider?: { position: number; least?: number; most?: number };
  connected: boolean;
  /** Finds the element that takes its place if the page draws the form anew. May be empty. */
  selector: string;
}

const MOST_AROUND = 100_000;
const IN_SEARCH = "[enterkeyhint=search], [name=q], [role=search] *, search *";
/** The search box of a list, which has no value of its own, looks for an option and sends nothing. */
const FINDS_OPTION = "[role=combobox] *, [role=combobox]:not([name], [placeholder])";

export function inspectField(element: HTMLElement): Field {
  const input = element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement ? element : undefined;
  const style = getComputedStyle(element);
  const is = (selector: string) => element.matches(selector);
  const tiny = ({ offsetWidth, offsetHeight }: HTMLElement) => offsetWidth < 8 || offsetHeight < 4;

  const fixedList =
    "input:is([role=combobox], [aria-haspopup=listbox]):is([readonly], [aria-readonly=true], [inputmode=none]:not([aria-autocomplete=list]))";
  const unseen = () =>
    tiny(element) ||
    (is(fixedList) && style.pointerEvents === "none") ||
    style.opacity === "0" ||
    style.color === "rgba(0, 0, 0, 0)" ||
    (element.parentElement !== null &&
      tiny(element.parentElement) &&
      getComputedStyle(element.parentElement).overflow === "hidden");
  const indirect =
    Boolean(Reflect.get(element, "editContext")) || (is(`textarea, ${fixedList}`) && isShown(element) && unseen());

  const isUnmarkedPicker = unmarkedPickerOf(element) !== undefined;
  const kindOf = (): Kind => {
    if (is(fixedList) || (isUnmarkedPicker && is(PICKER_LINK))) return "list";
    if (sectionsOf(element)) return "sections";
    if (indirect || element.isContentEditable) return "editor";
    if (is("textarea")) return "lines";
    if (is("select")) return "select";
    if (is("input:is([type=checkbox], [type=radio]), [aria-checked]:not([role=option])")) return "toggle";
    if (/^(checkbox|radio|switch)$/.test(roleOf(element))) return "toggle";
    if (input && /^(date|time|datetime-local|month|week|range|color)$/.test(input.type)) return "stored";
    if (input && /^(submit|button|reset|image|file)$/.test(input.type)) return "control";
    if (is("[role=listbox], :is([role=combobox], [aria-haspopup=listbox]):not(input)")) return "list";
    if (input) return "line";
    if (is("a, button, summary, [role=button], [role=link], [role=tab]")) return "control";
    if (!is("[role=grid], [role=grid] *, [role=tree] *, [role=menu] *") && choicesOf(element).length) return "choices";
    const keyed = "canvas, embed, object, [role=application], [role=grid] *, [role=grid], [role=tree] *, [role=menu] *";
    return is(keyed) || is("[role=option], [tabindex]:not([tabindex^='-'], body, iframe)") ? "widget" : "nothing";
  };
  const kind = kindOf();
  const opensDialog = (kind === "control" || kind === "list") && element.ariaHasPopup === "dialog";

  /** An empty editor shows its placeholder as text that cannot be edited. */
  const editedText = () => {
    const texts = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
    while (texts.nextNode()) {
      const { parentElement, nodeValue } = texts.currentNode;
      if (parentElement?.isContentEditable && /[^\ufeff\u200b]/.test(nodeValue ?? ""))
        return element.innerText.replace(/[\ufeff\u200b]/g, "").replace(/\n+$/, "");
    }
    return "";
  };
  const heldText = () => {
    if (element instanceof HTMLSelectElement) return [...element.selectedOptions].map(({ label }) => label).join(", ");
    if (kind === "choices" || is("[type=radio], [role=radio]")) {
      const options = optionsOf(choicesOf(element));
      return options.flatMap(({ label, selected }) => (selected ? label : [])).join(", ");
    }
    if (input) return input.value;
    if (kind === "sections") return dateInSections(element);
    if (kind === "editor") return editedText();
    if (is("[role=listbox]"))
      return [...element.querySelectorAll("[aria-selected=true]")].map((option) => textOf(option, 200)).join(", ");
    return kind === "list" || opensDialog ? textOf(element, 2000) : "";
  };
  const text = heldText();

  const offers =
    "[role=combobox], :is(input, textarea):is([aria-autocomplete=list], [aria-autocomplete=both]), input[aria-haspopup=listbox], [role=combobox] input[aria-controls]";
  const suggests =
    (is(offers) || is(JQUERY_SUGGESTS) || isUnmarkedPicker) &&
    kind !== "list" &&
    (!is("textarea") || !!element.closest("[role=combobox]"));

  const around = () => {
    let box = element as HTMLElement;
    if (indirect) {
      while (box.parentElement && (box === element || tiny(box))) box = box.parentElement;
      if (kind !== "list" || box.innerText.trim()) return box.innerText;
    }
    if (kind !== "line" && kind !== "list" && !suggests) return "";
    const ownLists = listsOf(element);
    const isOwn = (other: Element) => other.contains(element) || ownLists.some((list) => list.contains(other));
    const others = "input:not([type=hidden], [aria-hidden=true]), select, textarea, [role=listbox], [role=combobox]";
    const alone = (outer: HTMLElement) => outer !== document.body && [...outer.querySelectorAll(others)].every(isOwn);
    for (let level = 0; level < 3 && box.parentElement && alone(box.parentElement); level++) box = box.parentElement;
    // An option that is only offered is not chosen.
    const offered = ownLists.filter((list) => box.contains(list)).map((list) => textOf(list, MOST_AROUND));
    return offered.reduce((text, options) => text.replace(options, ""), textOf(box, MOST_AROUND));
  };

  const selected = kind === "editor" && getSelection()?.isCollapsed === false;
  const name = input?.type === "radio" ? undefined : element.getAttribute("name");
  return {
    kind,
    tag: element.localName,
    type: input?.type ?? "",
    label: label(element),
    text,
    start: input?.selectionStart ?? (selected ? 0 : text.length),
    end: input?.selectionEnd ?? text.length,
    selected: input
      ? text.slice(input.selectionStart ?? 0, input.selectionEnd ?? 0)
      : selected
        ? String(getSelection())
        : "",
    around: around(),
    maxLength: input && input.type !== "number" ? input.maxLength : -1,
    placeholder: input?.placeholder ?? "",
    checked: checkedOf(element) ?? false,
    secret: isMasked(element),
    shown: isShown(element),
    disabled: isDisabled(element),
    readOnly: !is(fixedList) && (Boolean(input?.readOnly) || element.ariaReadOnly === "true"),
    severalLines:
      kind === "lines" || (kind === "editor" && element.ariaMultiLine !== "false" && !is("[role=searchbox]")),
    code: indirect || (kind === "editor" && /mono|courier|consolas|menlo/i.test(style.fontFamily)),
    indirect,
    dropsEmptyLines: is(".ProseMirror"),
    suggests,
    onlyNarrows: isUnmarkedPicker,
    opensDialog,
    slider: input ? undefined : sliderOf(element),
    searches: is(IN_SEARCH) || (is("[type=search]") && !is(FINDS_OPTION)),
    connected: element.isConnected,
    selector: element.id
      ? `#${CSS.escape(element.id)}`
      : name
        ? `${element.localName}[name="${CSS.escape(name)}"]`
        : "",
  };
}

function sliderOf(element: HTMLElement) {
  const numberOf = (state: string) => (ariaOf(element, state) ? Number(ariaOf(element, state)) : undefined);
  const position = roleOf(element) === "slider" ? numberOf("valuenow") : undefined;
  return position === undefined ? undefined : { position, least: numberOf("valuemin"), most: numberOf("valuemax") };
}

/**
 * Several at once, which share what they have to learn of the page.
 * @param _inDocument Any node of the document that the keys belong to.
 */
export function inspectFields(_inDocument: Node, keys: number[]) {
  return pass(() => keys.map(nodeOf).map((element) => (element instanceof HTMLElement ? inspectField(element) : null)));
}

/** The field that a ref stands for: the element itself, its editor, a label's control, or the only field inside it. */
export function fieldFor(key: number) {
  const node = nodeOf(key);
  let element = node instanceof Element ? node : node?.parentElement;
  if (!(element instanceof HTMLElement) || sectionsOf(element)) return element;
  if (element.isContentEditable) {
    while (element.parentElement?.isContentEditable) element = element.parentElement;
    return element;
  }
  const fields = "input:not([type=hidden], [aria-hidden=true]), select, textarea, [contenteditable], [aria-checked]";
  if (element.matches("option, [role=option]")) return element.closest("select, [role=listbox]") ?? element;
  if (element.matches(`${fields}, [role=listbox]`)) return element;
  const labelled = element.closest("label")?.control;
  // An editor would take no notice of a value in the text area that it hides.
  if (labelled) return (labelled instanceof HTMLTextAreaElement && standInFor(labelled)) || labelled;
  if (element.matches("a, button, canvas, body")) return element;
  const inside = [element, shadowOf(element)].flatMap((root) => [...(root?.querySelectorAll(fields) ?? [])]);
  const usable = inside.filter((field) => isShown(field) && !field.matches("[contenteditable=false]"));
  const wraps = !element.matches("[tabindex]:not([role=combobox], [role=textbox])") || shadowOf(element);
  return wraps && usable.length === 1 ? usable[0] : element;
}

export function onlyMatch(selector: string) {
  const [first, second] = document.querySelectorAll(selector);
  return second ? undefined : first;
}

/**
 * Hands the editor text as a paste, which editors take as it is. The event carries the text itself, so the system's
 * clipboard plays no part. Gives whether the editor took it.
 */
export async function offerPaste(element: HTMLElement, formats: Record<string, string>) {
  const clipboardData = new DataTransfer();
  for (const [format, data] of Object.entries(formats)) clipboardData.setData(format, data);
  const before = element.textContent;
  const event = new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true, composed: true });
  let stopped = true;
  const passed = () => (stopped = false);
  addEventListener("paste", passed);
  element.dispatchEvent(event);
  removeEventListener("paste", passed);
  // A terminal takes a paste by stopping it, and a few editors by changing their text a moment later.
  if (event.defaultPrevented || (stopped && !element.isContentEditable)) return true;
  await new Promise((resolve) => setTimeout(resolve, 20));
  return element.textContent !== before;
}

/**
 * Inserts text in one step. The browser's own insertion takes time that grows with the square of the lines.
 * @param range What it replaces in a text area. Elsewhere it replaces the selection.
 */
export function insertAtOnce(element: HTMLElement, text: string, range: { start: number; end: number }) {
  const area = element instanceof HTMLTextAreaElement ? element : undefined;
  const room = area && area.maxLength >= 0 ? area.maxLength - area.value.length + range.end - range.start : Infinity;
  const details = { inputType: "insertText", data: text.slice(0, Math.max(0, room)), bubbles: true, composed: true };
  area?.setSelectionRange(range.start, range.end);
  if (!element.dispatchEvent(new InputEvent("beforeinput", { ...details, cancelable: true }))) return;
  if (area) {
    area.setRangeText(details.data, range.start, range.end, "end");
  } else {
    const root = element.getRootNode() as Document;
    const selected = root.getSelection()?.getRangeAt(0);
    if (!selected || !element.contains(selected.commonAncestorContainer)) return;
    const lines = Object.assign(document.createElement("span"), { innerText: text });
    lines.style.whiteSpace = "pre-wrap";
    selected.deleteContents();
    selected.insertNode(lines);
    // The break that kept an empty line open.
    const next = lines.nextSibling;
    if (next instanceof HTMLBRElement && !next.nextSibling && !text.endsWith("\n")) next.remove();
    root.getSelection()?.collapse(lines, lines.childNodes.length);
  }
  element.dispatchEvent(new InputEvent("input", details));
}
