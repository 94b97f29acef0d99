// `javascript_tool`: runs an agent's code in the page, and gives its value.

import { commit } from "../action/gate.ts";
import { resolve } from "../action/resolve.ts";
import type { PageElement } from "../driver/element.ts";
import { type Evaluated, prepareScript } from "../driver/evaluate.ts";
import { BROKEN_OFF } from "../driver/trouble.ts";
import { Failure, ignore, messageOf } from "../failure.ts";
import { quoteOwnLines } from "../reading/quoting.ts";
import { type Block, MOST_CHARS, clip, data, pieceFor, text } from "../result.ts";
import type { Member } from "../state/sessions.ts";
import type { Page } from "../tabs/page.ts";

const LONGEST_VALUE = 1_000_000;

/**
 * The latest value of each tab that was too long for one result. Going on with `offset` reads this, so that the
 * code does not run twice.
 */
const longValues: WeakMap<Member, { expression: string; value: string }> = new WeakMap();
const SAME_CODE = "Send the same code with it; it will not run again.";

export async function javascript(page: Page, args: ToolArguments["javascript_tool"]): Promise<Block[]> {
  const { call } = page;
  const { text: expression, ref } = args;
  page.givesOwnValue = true;
  await page.admit(ref === undefined ? "top" : "text");
  if (args.offset) {
    const kept = longValues.get(page.member);
    if (kept?.expression === expression) return [text(pieceFor(call, kept.value, { offset: args.offset }, SAME_CODE))];
    throw new Failure("No cut value of this code is kept. Leave offset out to run the code again.");
  }
  longValues.delete(page.member);
  const element = ref === undefined ? undefined : await resolve(page, ref, "inspect");
  call.holdup =
    "The script did not finish in time, and was stopped. Start long work without awaiting it, and look at its result in a later call.";
  try {
    const ended = await run(page, expression, element);
    if ("thrown" in ended)
      throw new Failure(
        `The script threw, and whatever it did before that stands: ${clip(quoteOwnLines(ended.thrown), 4000)}`,
        {
          complete: true,
        },
      );
    if ("unreadable" in ended) throw unreadable(ended.unreadable);
    if (call.whole) return [wholeValue(ended)];
    const value = clip(
      unmistakable(ended.value),
      LONGEST_VALUE,
      `\n[The value goes on past ${LONGEST_VALUE} characters.]`,
    );
    const shown = pieceFor(call, value, {}, SAME_CODE);
    if (shown !== value) longValues.set(page.member, { expression, value });
    return [text(shown)];
  } catch (error) {
    if (error instanceof Failure) throw error;
    if (/terminated|Internal error/.test(messageOf(error)))
      throw new Failure("The script ran too long and was stopped. Split the work up.");
    if (/context/i.test(messageOf(error)))
      throw new Failure("The page was replaced before the script finished. Read the new page.");
    throw error;
  } finally {
    call.holdup = undefined;
  }
}

async function run(page: Page, code: string, element: PageElement | undefined): Promise<Evaluated> {
  const script = await prepareScript(page, code, page.call.whole ? MOST_CHARS : LONGEST_VALUE, element);
  try {
    page.summary = "The script is waiting for a dialog. It goes on once that is answered, but its value is not kept.";
    return await commit(page, "script", script.send);
  } catch (error) {
    const substitute = messageOf(error) === BROKEN_OFF && (await script.substitute().catch(ignore));
    if (!substitute) throw error;
    return await run(page, substitute, element);
  } finally {
    script.tidy();
  }
}

function unreadable(reason: string) {
  const why = /context|find object/i.test(reason) ? "the page was replaced" : clip(quoteOwnLines(reason), 300);
  return new Failure(`The script ran to its end, but its value could not be read (${why}).`, { complete: true });
}

/** A text with a line that reads as one of tabrelay's own is given as a JSON string, which loses nothing of it. */
function unmistakable(value: string) {
  return quoteOwnLines(value) === value ? value : JSON.stringify(value);
}

/** The relay reads a text as JSON where it can, so the values that it would misread go as data. */
function wholeValue({ value, type }: { value: string; type: string }) {
  if (value.length > MOST_CHARS)
    throw new Failure(`The code ran, but its value is over ${MOST_CHARS} characters. Return less at a time.`, {
      complete: true,
    });
  return type === "string" ? data(value.toWellFormed()) : type === "undefined" ? data(null) : text(value);
}
