// A document's text, plain or as Markdown.

import { dots, generatedText, masksText, valueOf } from "./text.ts";
import { pass, shownChildrenOf } from "./tree.ts";

/**
 * What a person can read in the document, in the order in which it is drawn, with what its fields hold.
 * @param limit Reading stops a little past this many characters.
 */
export function documentText(markdown: boolean, limit: number) {
  // Until `tidy`, these stand for breaks that merge with their neighbours, and for white space that must stay.
  const [LINE, PARAGRAPH, NEWLINE, SPACE, TAB] = ["\ufdd0", "\ufdd1", "\ufdd2", "\ufdd3", "\ufdd4"];
  const MARKS = /[\ufdd0-\ufdd4]/g;
  let left = limit;
  let inCode = 0;

  const keep = (words: string) => words.replace(/\r?\n/g, NEWLINE).replaceAll(" ", SPACE).replaceAll("\t", TAB);
  const escape = (words: string) =>
    markdown && !inCode ? words.replace(/[\\`*[\]<]|\b_|_\b|^\s*#/g, (mark) => mark.replace(/.$/, "\\$&")) : words;
  const tidy = (marked: string) =>
    marked.replace(/[ \ufdd0-\ufdd2\ufdd4]+/g, (run, at) => {
      if (run === " " && at && at + 1 < marked.length) return run;
      if (!at || at + run.length === marked.length) return run.replace(/[^\ufdd4]/g, "");
      const breaks = run.includes(PARAGRAPH) ? 2 : run.includes(LINE) ? 1 : 0;
      const kept = run.replace(/[ \ufdd0\ufdd1]/g, "");
      return kept.includes(NEWLINE) && breaks < 2 ? kept : NEWLINE.repeat(breaks) + kept.replaceAll(NEWLINE, "") || " ";
    });
  const oneLine = (marked: string) => marked.replace(MARKS, " ").replace(/ +/g, " ").trim();
  const indent = (marked: string, first: string, rest: string): string =>
    keep(first) + tidy(marked).replaceAll(NEWLINE, NEWLINE + keep(rest));
  const wrap = (marked: string, open: string, close: string): string => {
    const [before, after] = [/^[ \ufdd0-\ufdd4]?/.exec(marked), /[ \ufdd0-\ufdd4]?$/.exec(marked)];
    return oneLine(marked) ? before + open + oneLine(marked) + close + after : marked;
  };

  const words = (data: string, style: CSSStyleDeclaration): string => {
    const { whiteSpaceCollapse: spacing, textTransform: letters } = style;
    let shown = data.replace(MARKS, "");
    if (spacing === "collapse") shown = shown.replace(/[ \t\r\n]+/g, " ");
    if (shown === " " && spacing === "collapse") return shown;
    if (style.visibility !== "visible") return "";
    left -= shown.length;
    if (masksText(style)) return dots(shown.trim());
    if (letters === "uppercase") shown = shown.toUpperCase();
    if (letters === "lowercase") shown = shown.toLowerCase();
    if (letters === "capitalize") shown = shown.replace(/(?<=^|\s)\p{L}/gu, (letter) => letter.toUpperCase());
    if (spacing === "preserve-breaks")
      return escape(shown)
        .replace(/[ \t]+/g, " ")
        .replaceAll("\n", NEWLINE);
    return spacing === "collapse" ? escape(shown) : keep(escape(shown));
  };

  const held = (field: HTMLInputElement | HTMLSelectElement | HTMLTextAreaElement) => {
    if (field instanceof HTMLInputElement && /^(checkbox|radio)$/.test(field.type))
      return field.checked ? " [x] " : " [ ] ";
    const value = valueOf(field).replace(MARKS, "");
    left -= value.length;
    return ` ${keep(escape(value))} `;
  };

  const grid = (table: HTMLTableElement) => {
    const isShown = (part: Element) => part.checkVisibility();
    const rows: string[][] = [];
    for (const [at, row] of [...table.rows].filter(isShown).entries()) {
      if (left < 0) break;
      const cells = (rows[at] ??= []);
      let column = 0;
      for (const cell of [...row.cells].filter(isShown)) {
        while (column in cells) column++;
        const [across, down] = [Math.min(cell.colSpan, 50), Math.min(cell.rowSpan || 1, table.rows.length - at)];
        for (let nth = 0; nth < across * down; nth++)
          (rows[at + Math.floor(nth / across)] ??= [])[column + (nth % across)] = "";
        cells[column] = oneLine(read(cell)).replaceAll("|", "\\|");
      }
    }
    const width = rows.reduce((most, { length }) => Math.max(most, length), 0);
    const line = (cells: string[]) => `| ${Array.from({ length: width }, (_, at) => cells[at] ?? "").join(" | ")} |`;
    const [head = [], ...body] = rows;
    const lines = width ? [head, Array(width).fill("---"), ...body].map(line) : [];
    return (table.caption ? read(table.caption) : "") + PARAGRAPH + lines.join(NEWLINE) + PARAGRAPH;
  };

  const target = ({ href }: HTMLAnchorElement) => {
    if (!/^(https?|mailto|tel):/.test(href) || !URL.canParse(href)) return undefined;
    const url = Object.assign(new URL(href), { username: "", password: "" });
    return url.href.replaceAll("(", "%28").replaceAll(")", "%29");
  };

  const asMarkdown = (element: Element, body: string): string => {
    const name = element.localName;
    const level = /^h([1-6])$/.exec(name)?.[1] ?? (element.role === "heading" && (element.ariaLevel ?? "2"));
    if (level) return PARAGRAPH + wrap(body, `${"#".repeat(Math.min(6, Number(level)) || 2)} `, "") + PARAGRAPH;
    if (element instanceof HTMLAnchorElement && target(element)) {
      return wrap(oneLine(body) ? body : escape(element.ariaLabel ?? element.title), "[", `](${target(element)})`);
    }
    if (element instanceof HTMLImageElement) return element.alt.trim() && `![${escape(oneLine(element.alt))}]`;
    const ticks = (least: number) =>
      "`".repeat((body.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length + 1), least));
    if (name === "pre") return PARAGRAPH + [ticks(3), tidy(body), ticks(3)].join(NEWLINE) + PARAGRAPH;
    if (name === "code") return wrap(body, ticks(1), ticks(1));
    if (name === "li" && oneLine(body)) {
      const list = element.parentElement;
      const bullet = list instanceof HTMLOListElement ? `${list.start + [...list.children].indexOf(element)}. ` : "- ";
      return indent(body, bullet, " ".repeat(bullet.length));
    }
    if (/^[ou]l$/.test(name) && !element.parentElement?.closest("li")) return PARAGRAPH + body + PARAGRAPH;
    if (name === "blockquote") return PARAGRAPH + indent(body, "> ", "> ") + PARAGRAPH;
    if (name === "hr") return `${PARAGRAPH}---${PARAGRAPH}`;
    const emphasis = { b: "**", strong: "**", em: "*", del: "~~", s: "~~" }[name];
    return typeof emphasis === "string" && !/[\ufdd0-\ufdd2]/.test(body) ? wrap(body, emphasis, emphasis) : body;
  };

  const read = (element: Element): string => {
    const style = getComputedStyle(element);
    const { display } = style;
    if (left < 0 || (display !== "contents" && !element.checkVisibility())) return "";
    const name = element.localName;
    if (name === "br") return NEWLINE;
    const isField = /^(input|select|textarea)$/.test(name) && element instanceof HTMLElement;
    const isGrid = element instanceof HTMLTableElement && !/^(none|presentation)$/.test(element.role ?? "");
    if (markdown && !inCode && isGrid && !element.querySelector("table")) return grid(element);

    let body = "";
    const isCode = Number(name === "pre" || name === "code");
    inCode += isCode;
    if (isField) body = style.visibility === "visible" ? held(element as HTMLInputElement) : "";
    else if (!/^(canvas|object)$/.test(name)) {
      for (const child of shownChildrenOf(element, style)) {
        if (child instanceof Element) body += read(child);
        else if (child instanceof Text) body += words(child.data, style);
      }
      const generated = generatedText(element);
      if (generated) body = escape(generated[0]) + body + escape(generated[1]);
    }
    inCode -= isCode;
    if (markdown && !inCode) body = asMarkdown(element, body);

    if (display === "table-cell") return tidy(body) + (element.nextElementSibling ? TAB : "");
    if (/^(inline|contents|ruby)/.test(display) && name !== "text") return body;
    return name === "p" ? PARAGRAPH + body + PARAGRAPH : LINE + body + LINE;
  };

  const root = document.body ?? document.documentElement;
  const body = tidy(root ? pass(() => read(root)) : "");
  return {
    body: body.replaceAll(NEWLINE, "\n").replaceAll(SPACE, " ").replaceAll(TAB, "\t"),
    isPartial: left < 0,
  };
}
