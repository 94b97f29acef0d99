// `find`: the best matches for a description. Its `offset` counts matches.

import { Failure } from "../failure.ts";
import { NOTES_CHARS, fitting, wholeNumber } from "../reading/paging.ts";
import { search } from "../reading/search.ts";
import { type Block, roomTaken, text } from "../result.ts";
import type { Page } from "../tabs/page.ts";

const MOST_MATCHES = 20;
const MOST_FOR_SCRIPT = 1000;

export async function find(page: Page, args: ToolArguments["find"]): Promise<Block[]> {
  const query = args.query;
  if (!query.trim()) throw new Failure('The argument query must describe an element, such as "search box".');
  const skip = wholeNumber(args.offset);
  const most = page.call.whole ? MOST_FOR_SCRIPT : MOST_MATCHES;
  const { lines, count, notes } = await page.read("text", () => search(page, query, skip + most));

  const shown = fitting(lines.slice(skip), page.call.room - NOTES_CHARS, (line) => roomTaken(page.call, line));
  const next = skip + shown.length;
  let heading = "Matches, best first:";
  if (!count) heading = "Nothing matches. Use words that the page shows, or call read_page.";
  else if (!shown.length) heading = `[Nothing is at offset ${skip}: there are ${count} matches.]`;
  else if (skip) heading = `Matches ${skip + 1} to ${next} of ${count}, best first:`;
  else if (next < count) heading = `The best ${next} of ${count} matches, best first:`;
  if (next < count) notes.push(`[There are more. Go on with offset: ${next}.]`);
  return [text([heading, ...shown, ...notes].join("\n"))];
}
