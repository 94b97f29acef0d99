// What a line says of an element after its ref: its value and its states.

import { ariaOf, isDisabled, isField, isInteractive } from "./roles.ts";
import { type Sight, knownSightOf } from "./sight.ts";
import { isMasked } from "./secret-fields.ts";
import { clip, dots } from "./text.ts";
import { focused, internals, memo } from "./tree.ts";
import { valueOf } from "./values.ts";

export const VALUE_CHARS = 500;
const CHECKABLE = /^(checkbox|radio|switch|menuitemcheckbox|menuitemradio)$/;
const RANGES = /^(slider|spinbutton|progressbar|meter|scrollbar|separator)$/;
const CHECKED = new Map([
  ["true", "checked"],
  ["false", "unchecked"],
  ["mixed", "mixed"],
]);
const FLAGS = ["selected", "required", "readonly", "modal", "multiselectable", "busy"];

/**
 * Nothing for an element that does not say whether it is ticked.
 * @param aria Gives one of its ARIA states.
 */
export function checkedOf(element: Element, aria = (name: string) => ariaOf(element, name)) {
  if (element instanceof HTMLInputElement && /^(checkbox|radio)$/.test(element.type))
    return element.indeterminate && element.type === "checkbox" ? "mixed" : element.checked;
  const state = aria("checked");
  return state === "mixed" ? state : state === "true" || (state === "false" ? false : undefined);
}

/** All that a field holds, or the place of a slider or a bar in its range. */
export function heldBy(element: Element, role: string) {
  if (element instanceof HTMLProgressElement) return element.position < 0 ? "" : String(element.value);
  if (element instanceof HTMLMeterElement) return String(element.value);
  if (element instanceof HTMLInputElement) {
    return /^(checkbox|radio|button|submit|reset|image)$/.test(element.type) ? "" : valueOf(element);
  }
  if (RANGES.test(role)) {
    const now = ariaOf(element, "valuenow") ?? "";
    return now && isMasked(element) ? dots(now) : now;
  }
  return isField(role) || role === "combobox" ? valueOf(element) : "";
}

/** @param value From `heldBy`. */
export function detailsOf(element: Element, role: string, name: string, value: string) {
  const details: string[] = [];
  const attributes = knownSightOf(element)?.style.attributes ?? element.getAttributeNames();
  if (!attributes.length && !value && (role === "cell" || role === "row") && !internals.has(element)) return details;
  const hasStates = internals.has(element) || attributes.some((key) => key.startsWith("aria-") && key !== "aria-label");
  const attribute = (key: string) => (attributes.includes(key) ? element.getAttribute(key) : null);
  const aria = (state: string) => (hasStates ? ariaOf(element, state)?.toLowerCase() : undefined);
  const quote = (key: string, said: string, limit: number) =>
    void details.push(`${key}=${JSON.stringify(clip(said, limit))}`);
  const interactive = isInteractive(role);
  const input = element instanceof HTMLInputElement ? element : undefined;

  if (value) quote("value", value, VALUE_CHARS);
  const valueText = RANGES.test(role) && ariaOf(element, "valuetext");
  if (valueText && valueText !== value && !isMasked(element)) quote("valuetext", valueText, 100);
  const placeholder = interactive && (attribute("placeholder") ?? attribute("aria-placeholder"));
  if (placeholder && placeholder !== name) quote("placeholder", placeholder, 100);
  const type = interactive && attribute("type")?.toLowerCase();
  if (type && /^(file|password|email|tel|url|submit|month|week)$/.test(type)) details.push(`type=${type}`);
  if (role === "link" && attributes.includes("href")) quote("href", shortUrl(element), 200);
  if (role === "heading") {
    details.push(`level=${Number(aria("level")) || (/^h(\d)$/.exec(element.localName)?.[1] ?? 2)}`);
  }
  if (!interactive && !attributes.length && !hasStates) return details;

  const checked = CHECKED.get(String(checkedOf(element, aria)));
  if (checked || CHECKABLE.test(role)) details.push(checked ?? "unchecked");
  if (aria("pressed") === "true") details.push("pressed");
  const wrong = aria("invalid") ?? "";
  if (wrong ? wrong !== "false" : value && input?.validity.valid === false) details.push("invalid");
  if (interactive ? isDisabled(element) : aria("disabled") === "true") details.push("disabled");
  const open = role === "disclosure" ? String(element.parentElement?.hasAttribute("open")) : aria("expanded");
  if (open === "true" || open === "false") details.push(open === "true" ? "expanded" : "collapsed");
  const mayHaveFlags =
    hasStates ||
    attributes.some((key) => key === "required" || key === "readonly") ||
    !(input || role === "link" || role === "button");
  for (const flag of mayHaveFlags ? FLAGS : []) if (hasFlag(element, flag) ?? aria(flag) === "true") details.push(flag);
  const [sort, current] = [aria("sort"), aria("current")];
  if (sort && /^(ascending|descending|other)$/.test(sort)) details.push(`sorted=${sort}`);
  if (current && current !== "false") details.push("current");
  if (element === memo(focused, focused) && element !== document.body) details.push("focused");
  return details;
}

/** What HTML says of a state, if it says anything. */
function hasFlag(element: Element, flag: string) {
  if (flag === "selected") return element instanceof HTMLOptionElement ? element.selected : undefined;
  if (flag === "modal") return (element instanceof HTMLDialogElement && element.matches(":modal")) || undefined;
  if (flag === "multiselectable") return element instanceof HTMLSelectElement ? element.multiple : undefined;
  return (
    (flag !== "busy" && /^(input|select|textarea)$/.test(element.localName) && element.hasAttribute(flag)) || undefined
  );
}

function shortUrl(link: Element) {
  const { href } = link as HTMLAnchorElement;
  if (typeof href !== "string") return link.getAttribute("href") ?? "";
  const [page, origin] = memo(shortUrl, () => [location.href.replace(/#.*/, ""), location.origin]);
  if (href.startsWith(`${page}#`)) return href.slice(page.length);
  return href.startsWith(`${origin}/`) ? href.slice(origin.length) : href;
}

/** The ways in which a panel can be scrolled, as a detail, or nothing if it cannot. */
export function scrollingOf({ element, style: known }: Sight) {
  // Where either way scrolls, the other is `auto` or `hidden`.
  if (/visible|clip/.test(known.getPropertyValue("overflow-y")) || element === document.documentElement) return "";
  const style = known.computed;
  const { scrollHeight, clientHeight, scrollTop, scrollWidth, clientWidth, scrollLeft } = element;
  // The body's overflow belongs to the window, unless the root has one of its own.
  if (element === document.body && getComputedStyle(document.documentElement).overflow === "visible") return "";
  const ways = [];
  if (/auto|scroll/.test(style.overflowY)) {
    const room = scrollHeight - clientHeight;
    const above = scrollTop + (style.flexDirection === "column-reverse" ? room : 0);
    ways.push(above > 1 && "up", room - above > 1 && "down");
  }
  if (/auto|scroll/.test(style.overflowX)) {
    const room = scrollWidth - clientWidth;
    const left = scrollLeft + (style.direction === "rtl" ? room : 0);
    ways.push(left > 1 && "left", room - left > 1 && "right");
  }
  return ways.some(Boolean) ? `scrollable=${ways.filter(Boolean).join()}` : "";
}
