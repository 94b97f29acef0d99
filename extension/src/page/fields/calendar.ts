// The calendar that a date field opens, for a field that takes no typing.

import { isDisabled } from "../view/roles.ts";
import { isShown } from "../view/sight.ts";
import { pass } from "../view/tree.ts";
import { dayIn, isoOf } from "./dates.ts";

const FEWEST_DAYS = 28;
const MOST_LEVELS = 8;
const MAYBE_DAYS = "[data-date], [aria-label], [title], [data-month][data-year] > *, [data-pika-day]";

let step: Element | undefined;

function dayOf(cell: Element) {
  const { pikaYear, pikaMonth, pikaDay, isoDate } = cell instanceof HTMLElement ? cell.dataset : ({} as DOMStringMap);
  if (pikaDay) return isoOf(Number(pikaYear), Number(pikaMonth), Number(pikaDay));
  if (isoDate) return dayIn(isoDate);
  const { month, year } = cell.parentElement?.dataset ?? {};
  // Before version 1.13, jQuery UI has the number of the day only as the cell's text.
  const stored = cell.getAttribute("data-date") ?? (month && year ? cell.textContent.trim() : "");
  if (/^-?\d{9,}$/.test(stored)) return new Date(Number(stored)).toISOString().slice(0, 10);
  if (/^\d\d?$/.test(stored) && month && year) return isoOf(Number(year), Number(month), Number(stored));
  return dayIn(`${stored} ${cell.ariaLabel ?? cell.getAttribute("title") ?? ""}`, document.documentElement.lang);
}

/** The days of the calendar that is nearest to a field. */
function daysNear(field: Element) {
  const days = [...document.querySelectorAll(MAYBE_DAYS)].flatMap((cell) => {
    const day = /^\d\d?$/.test(cell.textContent.trim()) && dayOf(cell);
    return day && isShown(cell) ? { cell, day } : [];
  });
  const holderOf = (cell: Element) => {
    let holder = cell.parentElement;
    while (holder && days.filter((one) => holder?.contains(one.cell)).length < FEWEST_DAYS)
      holder = holder.parentElement;
    return holder;
  };
  const distanceTo = (other: Element) => {
    const [a, b] = [field.getBoundingClientRect(), other.getBoundingClientRect()];
    return Math.hypot(a.x - b.x, a.y - b.y);
  };
  const [nearest] = days.map(({ cell }) => cell).sort((a, b) => distanceTo(a) - distanceTo(b));
  const holder = nearest && holderOf(nearest);
  return holder ? { holder, days: days.filter(({ cell }) => holder.contains(cell)) } : undefined;
}

/** The control that turns a calendar by one month. Its class says so in any language. */
function turnerOf(calendar: Element, way: "prev" | "next") {
  const turns = (one: Element) => {
    const marks = ["class", "aria-label", "title", "data-direction", "data-action"]
      .map((name) => one.getAttribute(name))
      .join(" ");
    return new RegExp(way, "i").test(marks) && !/year|super|day\b|double/i.test(marks) && !/\d/.test(one.textContent);
  };
  for (let box: Element | null = calendar, level = 0; box && box !== document.body && level < MOST_LEVELS; level++) {
    const found = [...box.querySelectorAll("[class], [aria-label], [title]")].find((one) => turns(one) && isShown(one));
    if (found) return found;
    // A form's own Next button lies beyond the box that floats over it.
    box = /absolute|fixed/.test(getComputedStyle(box).position) ? null : box.parentElement;
    if (box?.matches("form, main")) break;
  }
  return undefined;
}

/** What to press next on the way to a day, which `calendarStep` then gives. Nothing if no calendar is open. */
export function planCalendarStep(field: HTMLElement, wanted: string) {
  return pass(() => {
    const { holder, days = [] } = daysNear(field) ?? {};
    const first = days[0]?.day;
    if (!holder || !first) return undefined;
    const own = days.find(({ day }) => day === wanted)?.cell;
    step = own ?? turnerOf(holder, wanted < first ? "prev" : "next");
    const isOff = !step || isDisabled(step) || /disabled/i.test(step.getAttribute("class") ?? "");
    return { first, isDay: own !== undefined, isOff };
  });
}

export const calendarStep = () => step;
