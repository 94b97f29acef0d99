// One action. Every input goes through the same steps:
//
// 1. Resolve: a ref names a node as the thing that it was when read (`resolve.ts`).
// 2. Ready: wait until that is shown, enabled, still and uncovered (`ready.ts`, `aim.ts`).
// 3. Commit: send the input through the gate (`gate.ts`), under a guard in the page (`guarding.ts`, `fields/focus.ts`).
// 4. Settle: wait for what the input started (`settle.ts`).
// 5. Report what changed (`changes.ts`).
//
// The tool takes the first three inside `perform`, which takes the other two. All the while, no file picker may open
// on the person's screen.

import { interceptPickers } from "../driver/pickers.ts";
import { Failure, ignore } from "../failure.ts";
import { text } from "../result.ts";
import { describeTab } from "../sites/describe.ts";
import type { Page } from "../tabs/page.ts";
import { expectFirstPaint } from "./aim.ts";
import { unlessBlocked } from "./blocked.ts";
import { type Changes, watchChanges } from "./changes.ts";
import { hasActed } from "./gate.ts";
import { openTabsQuietly } from "./new-tabs.ts";
import { explain } from "./outcome.ts";
import { NOTHING, wordReport } from "./report.ts";
import { Settling } from "./settle.ts";

export interface Action {
  /** Waits for what the input has started so far. */
  settle: (patience?: number) => Promise<void>;
  /** Milliseconds to wait afterwards for a request that has not begun yet, as for the suggestions of a search field. */
  patience: number;
  /** Whether the action's own words say what came of it, so that an empty report is left out. */
  toldEffect: boolean;
}

export interface Options {
  /**
   * Runs once the page has settled, unless its document was replaced. It may give other words for what was done, or
   * fail the action.
   */
  check?: (done: string) => Promise<string | undefined | void>;
  patience?: number;
  /** Whether to wait for what the pointer's movement starts, and not only its buttons. */
  moves?: boolean;
  /** The watch that a dialog has interrupted, to go on with. The page cannot begin another while that is open. */
  resumes?: string;
}

/** The debugger lets go of a closing tab a moment before the browser says that it has closed. */
const CLOSING_MS = 300;

/** @param input Gives the words for what it did. */
export async function perform(
  page: Page,
  args: { changes?: boolean },
  input: (action: Action) => Promise<string>,
  options: Options = {},
) {
  const { call } = page;
  const reports = args.changes !== false;
  const intercepting = interceptPickers(page, true);
  const stopOpeningQuietly = openTabsQuietly(page);
  if (options.resumes === undefined) expectFirstPaint(page);
  try {
    const changes = await watchChanges(page, {
      causes: options.moves ? "moves" : "presses",
      isReported: reports,
      resumes: options.resumes,
    });
    const settling = new Settling(page, changes);
    try {
      if (options.resumes === undefined) await call.race(intercepting);
      return [text(await run({ page, changes, settling, reports }, input, options))];
    } finally {
      changes.stop();
    }
  } finally {
    page.tab.afterReply(() => interceptPickers(page, false));
    stopOpeningQuietly();
  }
}

async function run(
  { page, changes, settling, reports }: { page: Page; changes: Changes; settling: Settling; reports: boolean },
  input: (action: Action) => Promise<string>,
  { check, patience = 0 }: Options,
) {
  const { call, tab } = page;
  const action: Action = { patience, toldEffect: false, settle: async (ms) => void (await settling.wait(ms)) };
  let done: string | undefined;

  async function steps() {
    done = page.summary = await unlessBlocked(page, () => input(action));
    call.effect = `The action itself ran: ${done}`;
    const pending = await settling.wait(action.patience);
    if (check && !changes.navigated && !settling.loading) {
      call.effect = undefined;
      done = page.summary = (await check(done)) ?? done;
      call.effect = `The action itself ran: ${done}`;
    }
    const sentences = [done, settling.moved && !settling.loading && (await whereNow(page)), pending];
    const said = sentences.filter(Boolean).join(" ");
    if (!reports) return said;
    // A page that is being left does not answer.
    if (settling.loading && !changes.navigated) return lines(said, wordReport(changes.failures()));
    const isNews = settling.moved || settling.noted || action.toldEffect;
    return lines(said, await changes.report(isNews ? "" : pending ? "Nothing has changed so far." : NOTHING));
  }

  // A sign-in window closes itself when its button is pressed.
  let closed = false;
  const closing = new Promise((resolve) => {
    tab.onClosed = () => resolve((closed = true));
  });
  try {
    const working = steps();
    await Promise.race([working, closing]);
    if (!closed) return await working;
  } catch (error) {
    if (!(error instanceof Failure) && hasActed(call)) await Promise.race([closing, call.sleep(CLOSING_MS)]);
    if (!closed) throw await withReport(error);
  } finally {
    tab.onClosed = undefined;
  }
  if (!hasActed(call)) throw new Failure("The tab was closed. Call tabs_context_mcp to see the tabs as they are now.");
  const after = "Call tabs_context_mcp for the tabs that are left.";
  done ??= page.summary;
  return done ? `${done} The tab then closed. ${after}` : `The tab closed as it got the input. ${after}`;

  /** An action that failed half way has still changed things. */
  async function withReport(error: unknown) {
    if (!(error instanceof Failure) || !hasActed(call) || !reports || settling.loading) return error;
    const report = await changes.report("").catch(ignore);
    return report ? new Failure(lines(explain(call, error).message, report), { complete: true }) : error;
  }
}

async function whereNow(page: Page) {
  const { title, url } = describeTab(page.call.session, await page.info());
  return `The tab now shows ${url ? `${url} (${title})` : `another site ${title}`}.`;
}

function lines(...parts: string[]) {
  return parts.filter(Boolean).join("\n");
}
