// Delivering a press under a guard, and learning what came of it. `page/action/guard.ts` is the page's half.

import { inEach } from "../driver/driver.ts";
import type { Frame } from "../driver/frames.ts";
import type { Input } from "../driver/input.ts";
import { BROKEN_OFF, HUNG_MS, REPLACED } from "../driver/trouble.ts";
import { Failure, ignore } from "../failure.ts";
import type { Gesture, Verdict } from "../page/action/guard.ts";
import type { Point } from "../page/geometry.ts";
import type { Page } from "../tabs/page.ts";
import { within } from "../waiting.ts";
import { answered, commit } from "./gate.ts";

/** How to press, once the guard is set. */
export interface Press {
  presses: number;
  /** Whether the release is part of it. */
  whole: boolean;
  send: (input: Input, point: Point) => Promise<unknown>;
  /** Sends what a lost hold has dropped of it. */
  finish?: (frame: Frame, point: Point) => Promise<void>;
  /** For a press that stays down. */
  holding?: Holding;
}

export interface Holding {
  /** Lets the button up, if it is down. */
  letGo: () => Promise<unknown> | undefined;
  /** Settles once the button is up for good. The guard stays until then. */
  over: Promise<unknown>;
}

/** What the guard has said so far. */
type Given = { first?: Verdict; last?: Verdict };

/** A page that is being left answers nothing more, and the verdict that it gave before is all there is. */
const VERDICT_MS = 1000;

/**
 * Runs `work`, which sets the guard in `frame` and then delivers a press, perhaps several times. No guard is left
 * behind, and none is lifted while input is on its way.
 */
export async function guarding(
  page: Page,
  frame: Frame,
  { id }: Gesture,
  { send, finish, holding }: Press,
  work: (deliver: (point: Point, others: Frame[], endsHere: boolean) => Promise<Verdict>) => Promise<void>,
) {
  const { call, tab } = page;
  let guarded = [frame];
  let handled: Promise<unknown> = Promise.resolve();
  let isSet = true;
  let lossesAtAiming = tab.losses;
  const hasLostHold = () => tab.losses > lossesAtAiming;
  const askAll = (how: "lift" | "verdict") => guarded.map((one) => page.tidy(one, "askGuard", id, how));

  /** @param endsHere Whether the target takes the press itself, and does not pass it on to what is inside it. */
  async function deliver(point: Point, others: Frame[], endsHere: boolean) {
    const mustHear = endsHere && frame.mimeType !== "application/pdf";
    isSet = true;
    guarded = [frame, ...others];
    await inEach(others, (other) => page.ask(other, "keepOut", id));
    // Asked for before the press, as the page may be gone right after it.
    const given: Given = {};
    for (const which of ["first", "last"] as const) {
      page.ask(frame, "awaitVerdict", id, which).then((verdict) => {
        given[which] = verdict;
        tab.changed.raise();
      }, ignore);
    }
    // Input overtakes the debugger's other commands, so this answer is the proof that the questions have arrived.
    if (!(await page.ask(frame, "askGuard", id, "verdict"))) throw new Failure(REPLACED);

    const sendAndJudge = (input: Input) => {
      page.pointer.push(point);
      const { losses } = tab;
      handled = send(input, point).catch((error) => error);
      return judge(point, given, losses, mustHear);
    };
    const verdict = await commit(page, "press", sendAndJudge, { wasHeldBack: ({ stage }) => stage === "stopped" });
    if (verdict.stage !== "stopped") return verdict;
    await holding?.letGo();
    page.pointer.pop();
    lossesAtAiming = tab.losses;
    isSet = true;
    return verdict;
  }

  /**
   * What the guards saw of the press that has just been sent.
   * @param mustHear Whether the guard is sure to hear a press that reaches its target.
   */
  async function judge(point: Point, given: Given, lossesBefore: number, mustHear: boolean): Promise<Verdict> {
    const error = await answered(call.race(handled));
    const wasInterrupted = error instanceof Error && (await page.wasInterrupted(error, lossesBefore));
    if (error instanceof Error && !wasInterrupted && !given.first) throw error;
    if (wasInterrupted) await page.awaitHold();
    if (wasInterrupted && finish) {
      const finishing = finish(frame, point);
      handled = finishing.catch(ignore);
      await answered(call.race(finishing));
    }

    const [own, ...elsewhere] = askAll(holding ? "verdict" : "lift");
    isSet = holding !== undefined;
    let latest: { verdict: Verdict | undefined } | undefined;
    void own?.then((verdict) => {
      latest = { verdict };
      tab.changed.raise();
    });
    const isKnown = () => latest !== undefined || given.last !== undefined;
    await call.until(tab.changed, () => isKnown() || tab.main.loading, HUNG_MS);
    await call.until(tab.changed, isKnown, VERDICT_MS);
    const final = given.last ?? latest?.verdict;
    // The document has taken its verdict with it, while the debugger could not hear.
    const isCompleted = () => tab.completedGesture === id;
    if (!final && hasLostHold() && (await call.until(tab.changed, isCompleted, VERDICT_MS))) return { stage: "done" };
    const verdict = final ?? given.first ?? { stage: "unseen" };
    if (wasInterrupted && verdict.stage === "pressed") throw new Failure(BROKEN_OFF);
    if (verdict.stage !== "unseen") return verdict;
    // The browser drops the input that it has not passed on when the hold ends, and the guard has heard none.
    if (wasInterrupted && final && mustHear) return { stage: "stopped", fault: { state: "moving" } };
    // Another extension's frame that opens over the target is still blank then. It swallows the press, and ends the hold.
    if (mustHear && final && (await call.until(tab.changed, hasLostHold, VERDICT_MS)))
      return { stage: "stopped", fault: { state: "moving" } };
    if (wasInterrupted || (mustHear && hasLostHold())) throw new Failure(BROKEN_OFF);
    const hearing = Promise.all(elsewhere);
    const heard = (await within(VERDICT_MS, hearing)) ? await hearing : [];
    return heard.find((other) => other?.stage === "stopped") ?? verdict;
  }

  try {
    await work(deliver);
  } finally {
    if (isSet) void Promise.all([handled, holding?.over]).then(() => askAll("lift"));
  }
}
