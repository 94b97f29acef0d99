// `read_console_messages`: a tab's console, filtered by level or by a pattern.

import { matchInPage } from "../driver/evaluate.ts";
import { Failure, messageOf } from "../failure.ts";
import { listLog, maySee } from "../reading/logs.ts";
import { mapStacks, sourceText } from "../reading/stacks.ts";
import { type Block, clip } from "../result.ts";
import type { Page } from "../tabs/page.ts";
import { within } from "../waiting.ts";

const PATTERN_MS = 5000;
const VALUES_MS = 3000;
/** Unless a pattern picks it, a message is cut here. */
const LISTED_CHARS = 2000;

export async function readConsole(page: Page, args: ToolArguments["read_console_messages"]): Promise<Block[]> {
  const [onlyErrors, pattern] = [args.onlyErrors ?? false, args.pattern ?? ""];
  await page.admit("top", { errorPage: true });
  await page.call.race(page.tab.flood.resumeAll());
  const { messages } = page.tab.logs;
  return listLog(page, messages, args, "console messages", `${onlyErrors} ${pattern}`, async () => {
    const wanted = messages.entries.filter((entry) => maySee(page, entry) && (!onlyErrors || entry.level === "error"));
    await within(page.call.atMost(VALUES_MS), page.tab.logs.complete(wanted));
    await mapStacks(page, wanted);
    const rows = wanted.map((entry) => ({
      ...entry,
      line: `[${entry.level}] ${page.tab.masker.text(sourceText(entry))}`,
    }));
    const mark = "… [cut: a pattern that matches this message gives more]";
    if (!pattern) return rows.map((row) => ({ ...row, line: clip(row.line, LISTED_CHARS, mark) }));
    const lines = rows.map(({ line }) => line);
    const matches = await matching(page, lines, pattern);
    return rows.filter((_, index) => matches[index]);
  });
}

/**
 * A pattern can take for ever, and the worker serves every session, so the tab runs it, under a time limit.
 * @returns Whether each line matches.
 */
async function matching(page: Page, lines: string[], pattern: string): Promise<boolean[]> {
  try {
    new RegExp(pattern, "i");
  } catch (error) {
    throw new Failure(`${messageOf(error)}. Escape the special characters in pattern.`);
  }
  return matchInPage(page, lines, pattern, page.call.atMost(PATTERN_MS)).catch(() => {
    page.check();
    throw new Failure("The pattern took too long to match. Use a simpler one.");
  });
}
