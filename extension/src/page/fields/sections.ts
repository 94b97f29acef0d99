// A date field that is a group of three spin buttons, as those of MUI and React Aria are. The largest value that each
// allows tells which part it is, in any language and order.

const SECTION = "[role=spinbutton][contenteditable]";

function partOf({ ariaValueMax }: Element) {
  const most = Number(ariaValueMax);
  return most === 12 ? "month" : most >= 28 && most <= 31 ? "day" : most >= 1000 ? "year" : undefined;
}

/** Nothing unless the element is such a field. */
export function sectionsOf(element: Node) {
  const isGroup = element instanceof Element && element.role === "group";
  const all = isGroup ? [...element.querySelectorAll<HTMLElement>(SECTION)] : [];
  const [year, month, day] = ["year", "month", "day"].map((part) => all.find((one) => partOf(one) === part));
  return all.length === 3 && year && month && day ? { year, month, day } : undefined;
}

export const yearSection = (element: Node) => sectionsOf(element)?.year;
export const monthSection = (element: Node) => sectionsOf(element)?.month;
export const daySection = (element: Node) => sectionsOf(element)?.day;

/** Like 2031-03-09, with `?` for a part that is missing. Empty if all are. */
export function dateInSections(element: Element) {
  const sections = Object.values(sectionsOf(element) ?? {});
  const parts = sections.map(({ ariaValueNow }) => ariaValueNow?.padStart(2, "0") ?? "?");
  return parts.every((part) => part === "?") ? "" : parts.join("-");
}
