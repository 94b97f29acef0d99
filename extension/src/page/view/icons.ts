// Words for what a page says with an icon: a cell that holds nothing else, a tick or a cross in a list.

import { type Box, boxesIn, isBox, makeRun, runsIn } from "./boxes.ts";
import { isCell, isInteractive } from "./roles.ts";
import { isClear, isForScreenReaders } from "./sight.ts";
import { tidy, withoutBlanks } from "./text.ts";

const LARGEST_PIXELS = 64;
const LONGEST_NAME = 100;
const ICON_CLASS = /\b(fa|bi|mdi|glyphicon|lucide|codicon|octicon)-|icon/i;
const TICK = /^(?!.*\b(box|square|blank)\b).*\b(check|checkmark|tick|done)\b/;
const CROSS = /\b(times|xmark|cross)\b/;
const CHOICE = /^(option|menuitem|treeitem)$/;
const CHOICES = "[role=listbox], [role=menu], [class*=menu], [class*=dropdown]";
/** Words of class names and ids that say how a thing looks, and not what it is. */
const STYLING = new Set(
  `icon icons ico btn button svg img image fa fas far fab bi mdi glyphicon lucide octicon codicon material mui root css sc js ui el
    solid regular outline outlined small medium large sm md lg xl xs primary secondary default base size color font
    flex inline block wrapper container inner item text cursor pointer active hover focus png jpg gif webp`.split(
    /\s+/,
  ),
);

export function mayBeIcon({ sight, seenChars, role }: Box) {
  if (seenChars || (role && role !== "image") || !isClear(sight)) return false;
  const { width, height } = sight.rect;
  return width > 2 && height > 2 && width <= LARGEST_PIXELS && height <= LARGEST_PIXELS;
}

function isIcon(box: Box) {
  if (!mayBeIcon(box)) return false;
  if (box.tag === "svg" || box.role === "image") return true;
  const { element } = box;
  if (element.firstElementChild || box.unseenChars) return false;
  if (ICON_CLASS.test(element.getAttribute("class") ?? "")) return true;
  const { style } = box.sight;
  const { backgroundImage, backgroundColor, maskImage } = style.computed;
  const isPainted = backgroundImage !== "none" || maskImage !== "none" || backgroundColor !== "rgba(0, 0, 0, 0)";
  return isPainted || style.generated("::before") !== undefined;
}

/** Those that are the box's own, and not part of a control, a list or a table inside it. */
function iconsIn(box: Box) {
  const isLeaf = (inner: Box) => !inner.mayHoldIcon || inner.role !== "" || inner.tag === "svg";
  return boxesIn(box, isLeaf).filter(isIcon);
}

/** Text for screen readers counts as seen where it is all the name that a control, a cell or an icon has. */
export function keepNameForScreenReaders(box: Box) {
  if (box.seenChars || box.unseenChars > LONGEST_NAME || !isClear(box.sight)) return;
  const isControl = isInteractive(box.role) && box.role !== "textbox";
  if (!isControl && !(box.mayHoldIcon && iconsIn(box).length) && !(isCell(box.role) && holdsDot(box))) return;
  for (const inner of boxesIn(box).filter(({ sight }) => isForScreenReaders(sight) && !sight.setAside)) {
    for (const run of inner.children) {
      if (isBox(run) || run.seen) continue;
      Object.assign(run, { seen: true, lead: " " });
      box.seenChars += run.words.trim().length;
    }
  }
  box.unseenChars -= box.seenChars;
}

/** Text for screen readers is put in a box of one pixel. */
function holdsDot(box: Box) {
  return boxesIn(box).some(({ sight: { rect, veil } }) => veil && rect.width === 1 && rect.height === 1);
}

/** Adds words for the icons of a box that mean something by themselves. */
export function spellIcons(box: Box) {
  const { role } = box;
  const isChoice = CHOICE.test(role) || (box.seenChars > 0 && /^(link|button)$/.test(role));
  if (!isChoice && !isCell(role) && role !== "listitem") return;
  for (const icon of iconsIn(box)) {
    const { name, guessed } = guessName(icon.element);
    const isTick = TICK.test(name.toLowerCase());
    if (isChoice) {
      if (!isTick || !(CHOICE.test(role) || box.element.closest(CHOICES))) continue;
      box.ticked = true;
    } else if (guessed) {
      const isAlone = !box.seenChars && isCell(role) && role !== "columnheader";
      if (!isAlone && !isTick && !CROSS.test(name)) continue;
    } else if (!isCell(role) || runsIn(box).some(({ words, seen }) => seen && words.includes(name))) continue;
    icon.children = [makeRun(guessed ? ` (icon: ${name}) ` : ` ${name} `, icon.element, "icon")];
  }
}

/** A name for an icon, from what its maker called it: "trash" for `<i class="fa fa-trash">`. */
export function guessName(element: Element): { name: string; guessed: boolean } {
  const parts: Element[] = [element, ...Array.prototype.slice.call(element.querySelectorAll("*"), 0, 5)];
  const values = (attributes: string[]) =>
    attributes.flatMap((name) => parts.map((part) => part.getAttribute(name) ?? ""));
  const titles = parts.map((part) => (part instanceof SVGTitleElement ? part.textContent : ""));
  const said = [...values(["aria-label", "alt", "title", "data-tooltip", "data-title"]), ...titles].find(tidy);
  if (said) return { name: tidy(withoutBlanks(said)), guessed: false };
  const files = values(["src", "href", "xlink:href"])
    .filter((url) => !/^(data|blob|javascript):/.test(url))
    .map((url) => /([^/#]*)\/?$/.exec(url.replace(/\?[^#]*/, "").slice(-200))?.[1] ?? "");
  const marks = values(["data-icon", "data-action", "data-testid", "name"]);
  const classes = values(["class"]);
  const icons = classes.map((list) =>
    list.match(/\b(fa|bi|mdi|icon|lucide|codicon|octicon)-[\w-]+|[\w-]+-icon\b/g)?.join(" "),
  );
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
    if (words.length) return { name: [...new Set(words)].slice(0, 3).join(" "), guessed: true };
  }
  return { name: "unlabelled", guessed: true };
}
