// The options of a select, and of a list that the page has built itself.

import { nextFrame } from "../drawing.ts";
import { nodeOf, refFor } from "../refs/keys.ts";
import { moveTo } from "../tables/scrollers.ts";
import { textOf } from "../view/document-text.ts";
import { isShown } from "../view/sight.ts";
import { standInFor, unmarkedPickerOf } from "../view/stand-ins.ts";
import { tidy } from "../view/text.ts";
import { allIn, focused, holds, parentOf } from "../view/tree.ts";
import { allowsSeveral, choicesOf, optionsOf } from "./choices.ts";

/** `group`: its heading in a select. `active`: Enter would choose it. `named`: the call's ref is its own. */
export type Option = {
  label: string;
  value?: string;
  group?: string;
  selected: boolean;
  active: boolean;
  named: boolean;
  disabled: boolean;
};

/**
 * `standIn` is set for a hidden select with a widget in front. One that has swallowed its select `leads`, as does a link
 * with no role: it never looks at the select again, and would go on showing and sending its own choice.
 */
type OptionList = { options: Option[]; several: boolean; standIn?: "follows" | "leads" };

const DRAWING_FRAMES = 2;
const FRAME_MS = 500;
const OPTION = "[role=option], [role=menuitemcheckbox], [role=menuitemradio]";
const UNMARKED_OPTION = `${OPTION}, li, [data-value]`;
/** jQuery UI's autocomplete has no roles, and shows one list at a time. */
export const JQUERY_SUGGESTS = "input.ui-autocomplete-input";

let listedOptions: Element[] = [];
/** The lists that were shown before the control was opened. */
let earlierLists: Element[] | undefined;

/** Notes the lists that are on the page before a control is opened, as they are not its own. */
export function noteOtherLists(element: HTMLElement) {
  const lists = [...document.querySelectorAll("[role=listbox]")].filter((list) => isShown(list));
  earlierLists = element.ariaExpanded === "true" ? [] : lists;
}

/** The lists that a control says are its own, or that float in the box of one that has no roles. */
export function listsOf(element: Element): Element[] {
  const floats = (part: Element) => /absolute|fixed/.test(getComputedStyle(part).position);
  const unmarked = [...(unmarkedPickerOf(element)?.children ?? [])].filter(floats);
  if (unmarked.length) return unmarked;
  const root = element.getRootNode() as Document | ShadowRoot;
  if (element.matches(JQUERY_SUGGESTS) && !element.role)
    return element === focused() ? [...root.querySelectorAll(".ui-autocomplete")].filter((list) => isShown(list)) : [];
  const owners = [element, element.parentElement?.closest("[role=combobox]")];
  const ids = owners.flatMap((owner) => ["aria-controls", "aria-owns"].map((name) => owner?.getAttribute(name) ?? ""));
  return [...new Set(ids.flatMap((id) => id.split(/\s+/)))].flatMap((id) => (id && root.getElementById?.(id)) || []);
}

/** The control that says that this list is its own. */
export function controlOfList(list: HTMLElement) {
  const controls = (list.getRootNode() as Document).querySelectorAll("[aria-controls], [aria-owns]");
  return [...controls].find((control) => isShown(control) && listsOf(control).some((own) => own.contains(list)));
}

/** The field for narrowing an open list, if the list has put the focus in one or has one just above it. */
export function searchFieldOf(element: HTMLElement) {
  const fields = "input:is([type=search], [role=searchbox], [role=combobox], [aria-autocomplete=list]):read-write";
  const isOwn = (field: Element) => listsOf(field).some((list) => listsOf(element).includes(list));
  const near = listsOf(element).flatMap((list) => [
    ...(list.parentElement?.parentElement?.querySelectorAll(fields) ?? []),
  ]);
  return [focused(), ...near].find(
    (one) => one && one !== element && one.matches(fields) && isShown(one) && isOwn(one),
  );
}

/**
 * The options that the control shows now.
 * @param key Of the call's ref.
 */
export function listOptions(element: HTMLElement, key?: number): OptionList {
  const named = key === undefined ? undefined : nodeOf(key);
  if (element instanceof HTMLSelectElement) {
    listedOptions = [...element.options];
    const options = [...element.options].map((option) => {
      const { label, value, selected } = option;
      const [group, disabled] = [option.closest("optgroup")?.label, option.matches(":disabled") || isWithheld(option)];
      return { label, value, group, selected, active: false, named: option === named, disabled };
    });
    const widget = standInFor(element);
    const standIn =
      widget && (widget.contains(element) || (widget.matches("a") && unmarkedPickerOf(widget)) ? "leads" : "follows");
    return { options, several: element.multiple, standIn };
  }

  const choices = element.matches("[role=combobox], [role=listbox]") ? [] : choicesOf(element);
  if (choices.length) {
    listedOptions = choices;
    return { options: optionsOf(choices), several: allowsSeveral(choices) };
  }

  const root = element.getRootNode() as Document | ShadowRoot;
  const linked = listsOf(element);
  const opened = () =>
    [...new Set([root, document])]
      .flatMap((scope) => [...scope.querySelectorAll("[role=listbox]")])
      .filter((list) => isShown(list) && earlierLists?.includes(list) === false);
  const lists = element.role === "listbox" ? [element] : linked.length ? linked : opened();
  const find = unmarkedPickerOf(element) || element.matches(JQUERY_SUGGESTS) ? unmarkedOptionsIn : optionsIn;
  const shown = [...new Set(lists.flatMap(find))].filter((option) => isShown(option));
  listedOptions = shown;
  const labels = labelsOf(shown);
  const several = "[aria-multiselectable=true], [role=menuitemcheckbox]";
  return {
    options: shown.map((option, at) => ({
      label: option.ariaLabel ?? labels[at] ?? "",
      value: option.getAttribute("data-value") ?? option.getAttribute("value") ?? undefined,
      selected: option.ariaSelected === "true" || option.ariaChecked === "true",
      active: option.id !== "" && option.id === element.getAttribute("aria-activedescendant"),
      named: option === named,
      disabled: option.ariaDisabled === "true",
    })),
    several: lists.some((list) => list.matches(several) || list.querySelector(several)),
  };
}

/** Pages hide the options that do not fit another field's choice. A bare option is not looked at, as lists are long. */
function isWithheld(option: HTMLOptionElement) {
  const isHidden = (one: Element | null) =>
    one !== null &&
    one.attributes.length > Number(one.hasAttribute("value")) &&
    getComputedStyle(one).display === "none";
  return !option.selected && (isHidden(option) || isHidden(option.closest("optgroup")));
}

/** Without a hint or a tick that a style sheet puts after an option, unless only that tells it from another. */
function labelsOf(options: Element[]) {
  const texts = options.map((option) => ({ shown: textOf(option, 200), own: tidy(option.textContent) }));
  const byOwn = Map.groupBy(texts, ({ own }) => own);
  // One option of several that has such text is only highlighted.
  const needsMore = (own: string) => (byOwn.get(own) ?? []).filter(({ shown }) => shown !== own).length > 1;
  return texts.map(({ shown, own }) => (own && shown.startsWith(own) && !needsMore(own) ? own : shown));
}

/** A bare item that only wraps an option is not one more. */
function unmarkedOptionsIn(list: Element) {
  const isWrapper = (item: Element) =>
    !item.matches(`${OPTION}, [data-value]`) &&
    [...item.querySelectorAll(UNMARKED_OPTION)].some((inner) => tidy(inner.textContent) === tidy(item.textContent));
  return allIn(list, UNMARKED_OPTION).filter((item) => !isWrapper(item));
}

/** A list with no room is for screen readers alone. The options that can be pressed are then drawn beside it. */
function optionsIn(list: Element) {
  const isMirror = list.checkVisibility() && !list.clientWidth && !list.clientHeight;
  const beside = isMirror ? [...(list.parentElement?.querySelectorAll("[aria-selected]:not([role])") ?? [])] : [];
  return beside.length ? beside : allIn(list, OPTION);
}

/**
 * Scrolls a control's options to their start, or else on by most of what is in view, for a list that draws
 * only those. Gives whether it moved.
 */
export async function scrollOptions(control: HTMLElement, toStart: boolean) {
  const scrolls = (box: Element) =>
    box.scrollHeight > box.clientHeight + 1 && getComputedStyle(box).overflowY !== "visible";
  listOptions(control);
  let box = listedOptions[0] && parentOf(listedOptions[0]);
  while (box && !scrolls(box)) box = parentOf(box);
  if (!box || (box !== control && holds(box, control))) return false;
  if (!moveTo(box, { top: toStart ? 0 : box.scrollTop + 0.8 * box.clientHeight })) return false;
  for (let frames = 0; frames < DRAWING_FRAMES; frames++) await nextFrame(FRAME_MS);
  return true;
}

/** One of the options that were listed last. */
export function listedOption(index: number) {
  return listedOptions[index];
}

export function refOfOption(index: number) {
  const option = listedOptions[index];
  return option && refFor(option);
}

/** Makes these of the listed options a select's choice. */
export function selectOptions(element: HTMLSelectElement, indexes: number[]): { done: string } | { refused: string } {
  const chosen = indexes.map((index) => listedOptions[index]);
  if (!chosen.every((option) => option instanceof HTMLOptionElement && element.contains(option)))
    return { refused: "The page has just changed the list's options. Try again." };
  element.focus();
  element.selectedIndex = -1;
  for (const option of chosen as HTMLOptionElement[]) option.selected = true;
  element.dispatchEvent(new InputEvent("input", { bubbles: true, composed: true }));
  element.dispatchEvent(new Event("change", { bubbles: true }));
  return { done: "" };
}
