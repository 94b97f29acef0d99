// What is drawn (`drawn.ts`) as plain text or Markdown.

import { type Box, type Run, type Slot, isBox, runsIn, spelled, withMarks } from "./boxes.ts";
import { boxFor } from "./drawn.ts";
import { ariaOf, isCell } from "./roles.ts";
import { isClear, isWithinReach } from "./sight.ts";
import { clip, tidy, withoutBlanks } from "./text.ts";
import { isOnPage, parentOf, pass } from "./tree.ts";
import { valueOf } from "./values.ts";

/**
 * `text` and `markdown` are all that can be read. `shown` leaves out what fields hold and what is yet to fade in.
 * `words` is the page's own text alone, without fields, icons and lists' numbers.
 */
export type Form = "text" | "markdown" | "shown" | "words";

/** Until `finished`, these stand for breaks that merge with their neighbours, and for white space that must stay. */
const [LINE, PARAGRAPH, NEWLINE, SPACE, TAB] = ["\ufdd0", "\ufdd1", "\ufdd2", "\ufdd3", "\ufdd4"];
const MARKS = /[\ufdd0-\ufdd4]/g;
const EMPHASIS = new Map(Object.entries({ b: "**", strong: "**", em: "*" }));
const FIELDS = new Set(["input", "select", "textarea"]);
const LONGEST_CELL = 1000;
const MOST_VISITED = 5000;

/** @param limit Writing stops a little past this many characters. */
export function writtenText(box: Box, form: Form, limit = Infinity) {
  const writer = new Writer(form, limit);
  const body = finished(merged(writer.write(box)));
  return { body, isPartial: writer.left < 0 };
}

/** The text that can be seen at and below a node, on one line. */
export function textOf(node: Node, limit: number) {
  return pass(() => {
    const element = node instanceof Element ? node : parentOf(node);
    const box = element && isOnPage(node) && boxFor(element, limit < Infinity ? MOST_VISITED : Infinity);
    if (!box) return "";
    const runs = element === node ? [] : runsIn(box).filter((run) => run.node === node && run.seen);
    const said = element === node ? writtenText(box, "words", limit).body : runs.map(({ words }) => words).join("");
    return clip(tidy(said), limit);
  });
}

/** What stands in one column of a row. A cell that spans rows is repeated, so that each row is a whole record. */
export function slotText(slot: Slot) {
  return slot && slot.from !== "before" ? tidy(writtenText(slot.cell, "text").body) : "";
}

const keep = (words: string) => words.replace(/\r?\n/g, NEWLINE).replaceAll(" ", SPACE).replaceAll("\t", TAB);
const holdsTable = ({ element }: Box) => element.querySelector("table") !== null;
const oneLine = (marked: string) => marked.replace(MARKS, " ").replace(/ +/g, " ").trim();

function finished(marked: string) {
  return withMarks(marked).replaceAll(NEWLINE, "\n").replaceAll(SPACE, " ").replaceAll(TAB, "\t");
}

/** Makes one break of each run of breaks and spaces, and none at the ends. */
function merged(marked: string) {
  return marked.replace(/[ \ufdd0-\ufdd2]{2,}|[\ufdd0-\ufdd2]|^ | $/g, (run, at: number) => {
    if (!at || at + run.length === marked.length) return "";
    const breaks = run.includes(PARAGRAPH) ? 2 : run.includes(LINE) ? 1 : 0;
    const kept = run.replace(/[ \ufdd0\ufdd1]/g, "");
    return (kept.length > breaks ? kept : NEWLINE.repeat(breaks)) || " ";
  });
}

function indented(marked: string, first: string, rest: string) {
  return keep(first) + merged(marked).replaceAll(NEWLINE, NEWLINE + keep(rest));
}

function wrapped(marked: string, open: string, close: string) {
  const [before, after] = [/^[ \ufdd0-\ufdd4]?/.exec(marked), /[ \ufdd0-\ufdd4]?$/.exec(marked.slice(-1))];
  return oneLine(marked) ? `${before?.[0]}${open}${oneLine(marked)}${close}${after?.[0]}` : marked;
}

function addressOf(link: Element) {
  if (!(link instanceof HTMLAnchorElement) || !/^(https?|mailto|tel):/.test(link.href)) return undefined;
  const url = URL.parse(link.href);
  return url && Object.assign(url, { username: "", password: "" }).href.replaceAll("(", "%28").replaceAll(")", "%29");
}

class Writer {
  readonly #form;
  left;
  #inCode = 0;
  /** The nearest table, and whether its rows have been written. They are written together, where the first is. */
  #table: { box: Box; isWritten: boolean } | undefined;

  constructor(form: Form, limit: number) {
    this.#form = form;
    this.left = limit;
  }

  get #isMarkdown() {
    return this.#form === "markdown" && !this.#inCode;
  }

  write(box: Box): string {
    const { tag, sight } = box;
    if (this.left < 0 || (sight.awaited && this.#form === "shown")) return "";
    if (tag === "br") return sight.veil ? "" : NEWLINE;
    if (box.slots && this.#table) return this.#rows(this.#table);

    const [isCode, outerTable] = [Number(tag === "pre" || tag === "code"), this.#table];
    this.#inCode += isCode;
    // A table that holds others lays out the page, and its cells are too large for one line each.
    if (box.grid) this.#table = box.grid.rows.some(holdsTable) ? undefined : { box, isWritten: false };
    let body = FIELDS.has(tag) ? this.#held(box) : this.#inside(box);
    this.#inCode -= isCode;
    this.#table = outerTable;

    if (!isClear(sight) && !box.seenChars) return box.flow === "block" && !sight.veil ? LINE + body : body;
    if (!FIELDS.has(tag)) body = this.#tick(box) + body;
    if (this.#isMarkdown) body = this.#asMarkdown(box, body);
    else if (box.marker && this.#form !== "words") body = `${box.marker} ${merged(body)}`;
    if (box.flow !== "block" && !isCell(box.role)) return body;
    return tag === "p" ? PARAGRAPH + body + PARAGRAPH : LINE + body + LINE;
  }

  #inside({ children, sight }: Box) {
    if (sight.display === "table-row") {
      const cells = children.filter(isBox).map((cell) => merged(this.write(cell)));
      return cells.some(Boolean) ? cells.join(TAB) : "";
    }
    let body = "";
    for (const child of children) body += isBox(child) ? this.write(child) : this.#run(child);
    return body;
  }

  #run(run: Run) {
    if (!run.seen || (run.source === "icon" && (this.#form === "words" || this.#form === "shown"))) return "";
    this.left -= run.words.length;
    const words = spelled(run, this.#escaped(run.words));
    return run.keepsSpaces ? keep(words) : words;
  }

  #escaped(words: string) {
    return this.#isMarkdown ? words.replace(/[\\`*[\]<]|\b_|_\b|^\s*#/g, (mark) => mark.replace(/.$/, "\\$&")) : words;
  }

  #held(box: Box) {
    const { element, sight } = box;
    const input = element instanceof HTMLInputElement ? element : undefined;
    const isLabel = input !== undefined && /^(button|submit|reset)$/.test(input.type);
    if (!isLabel && (this.#form === "words" || this.#form === "shown")) return " ";
    if (input && /^(checkbox|radio)$/.test(input.type)) {
      return isWithinReach(sight) ? (input.checked ? " [x] " : " [ ] ") : "";
    }
    if (!isClear(sight) && !(box.tag === "select" && isWithinReach(sight))) return "";
    const builtIn = input?.type === "submit" ? "Submit" : input?.type === "reset" ? "Reset" : "";
    const value = withoutBlanks(isLabel ? (input.getAttribute("value") ?? builtIn) : valueOf(element));
    this.left -= value.length;
    return ` ${keep(this.#escaped(value))} `;
  }

  /** The state of a checkbox that the page draws itself, or that its label stands for. */
  #tick({ element, role, tag }: Box) {
    if (this.#form === "words" || this.#form === "shown") return "";
    const control = tag === "label" ? (element as HTMLLabelElement).control : undefined;
    if (control instanceof HTMLInputElement && /^(checkbox|radio)$/.test(control.type)) {
      const own = boxFor(control, 1);
      return own && isWithinReach(own.sight) ? "" : control.checked ? " [x] " : " [ ] ";
    }
    if (!/^(checkbox|radio|switch|menuitem(checkbox|radio))$/.test(role)) return "";
    return ariaOf(element, "checked") === "true" ? " [x] " : " [ ] ";
  }

  #rows(table: { box: Box; isWritten: boolean }) {
    if (table.isWritten || !table.box.grid) return "";
    table.isWritten = true;
    const { rows, places } = table.box.grid;
    const lines = [];
    for (const { slots = [] } of rows) {
      if (this.left < 0) break;
      const cells = places.map((_, at) => slots[at]);
      const texts = cells.map((slot) => (slot && slot.from !== "before" ? this.#cell(slot.cell) : ""));
      if (!this.#isMarkdown) lines.push(texts.join(TAB));
      else lines.push(`| ${texts.map((text) => text.replaceAll("|", "\\|")).join(" | ")} |`);
    }
    if (!this.#isMarkdown) return LINE + lines.join(NEWLINE) + LINE;
    lines.splice(1, 0, `|${" --- |".repeat(places.length)}`);
    return PARAGRAPH + lines.join(NEWLINE) + PARAGRAPH;
  }

  /** A cell stays on its row's line, with the indentation of code. Only a whole article in one keeps its paragraphs. */
  #cell(cell: Box) {
    const body = this.write(cell);
    if (this.#isMarkdown) return oneLine(body);
    return cell.seenChars > LONGEST_CELL ? merged(body) : merged(body).replace(/[\ufdd2\ufdd4]+/g, " ");
  }

  #asMarkdown(box: Box, body: string) {
    const { element, tag, role, marker } = box;
    if (role === "heading") {
      const level = Number(ariaOf(element, "level")) || Number(/^h([1-6])$/.exec(tag)?.[1]) || 2;
      return PARAGRAPH + wrapped(body, `${"#".repeat(Math.max(1, Math.min(6, level)))} `, "") + PARAGRAPH;
    }
    const said = (...names: string[]) =>
      this.#escaped(tidy(withoutBlanks(names.map((name) => element.getAttribute(name)).find(Boolean) ?? "")));
    const address = tag === "a" && addressOf(element);
    if (address) return wrapped(oneLine(body) ? body : said("aria-label", "title"), "[", `](${address})`);
    if (tag === "img") return said("alt") ? `![${said("alt")}]` : body;
    const ticks = (least: number) =>
      "`".repeat((body.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length + 1), least));
    if (tag === "pre") return PARAGRAPH + [ticks(3), merged(body), ticks(3)].join(NEWLINE) + PARAGRAPH;
    if (tag === "code") return wrapped(body, ticks(1), ticks(1));
    if (tag === "li" && oneLine(body)) {
      const bullet = /^\d/.test(marker) ? `${marker} ` : "- ";
      return indented(
        marker && bullet === "- " ? `${marker} ${merged(body)}` : body,
        bullet,
        " ".repeat(bullet.length),
      );
    }
    if ((tag === "ol" || tag === "ul") && !element.matches("li *")) return PARAGRAPH + body + PARAGRAPH;
    if (tag === "blockquote") return PARAGRAPH + indented(body, "> ", "> ") + PARAGRAPH;
    if (tag === "hr") return `${PARAGRAPH}---${PARAGRAPH}`;
    const emphasis = EMPHASIS.get(tag);
    return emphasis && !/[\ufdd0-\ufdd2]/.test(body) ? wrapped(body, emphasis, emphasis) : body;
  }
}
