// `read_table`: every row of a table, as lines for an agent, or whole for the relay to save or to hand to a script.

import { TableReading } from "../action/table.ts";
import { NOTES_CHARS, fitting } from "../reading/paging.ts";
import { type Block, clip, roomTaken, text } from "../result.ts";
import type { Page } from "../tabs/page.ts";

const SAMPLE_ROWS = 3;
const SAMPLE_CHARS = 1000;

export async function readTable(page: Page, args: ToolArguments["read_table"]): Promise<Block[]> {
  const { call } = page;
  const { save = false } = args;
  const reading = new TableReading(page, args.ref, args.next);
  await reading.read();
  const { name, pages, headers, rows, doubts, notes } = reading;
  const size = `${count(rows.length, "row")} and ${count(headers.length, "column")}`;
  const heading = `${name}: ${size}${pages > 1 ? `, from ${pages} pages` : ""}.`;
  const caveats = [...doubts].map((doubt) => `[This may be incomplete: ${doubt}.]`);
  const whole = (isSaved: boolean): Block => ({
    type: "table",
    json: JSON.stringify({ headers, rows }, (_, value) => (typeof value === "string" ? value.toWellFormed() : value)),
    save: isSaved,
  });
  if (call.whole) return [whole(save), ...caveats.map(text)];

  // Every line of the page's own begins with a bar, so none can pass for one of ours.
  const lineOf = (cells: string[]) =>
    `| ${cells.map((cell) => cell.replaceAll("|", "\\|").replace(/\s+/g, " ")).join(" | ")} |`;
  const head = headers.some(Boolean) ? [lineOf(headers)] : [];
  const after = [...caveats, ...notes.map((note) => `[${note}]`)];
  const room = call.room - NOTES_CHARS - [heading, ...head, ...after].join("\n").length;
  const lines = save ? [] : fitting(rows.map(lineOf), room, (line) => roomTaken(call, line));
  if (!save && lines.length === rows.length) return [text([heading, ...head, ...lines, ...after].join("\n"))];

  // What does not fit is saved unasked, as reading it again would turn the pages again.
  const sample = [...head, ...rows.slice(0, SAMPLE_ROWS).map(lineOf)].map((line) => clip(line, SAMPLE_CHARS));
  const why = save ? "" : " That is too much to show.";
  return [text([`${heading}${why} It begins:`, ...sample, ...after].join("\n")), whole(true)];
}

function count(number: number, thing: string) {
  return `${number} ${thing}${number === 1 ? "" : "s"}`;
}
