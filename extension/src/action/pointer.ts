// Clicks and hovers that land on what was meant, or nowhere. `page/action/guard.ts` is the page's half.

import { inEach } from "../driver/driver.ts";
import { PageElement } from "../driver/element.ts";
import type { Frame } from "../driver/frames.ts";
import type { Input } from "../driver/input.ts";
import { BROKEN_OFF, HUNG_MS, INPUT_BLOCKED, REPLACED } from "../driver/trouble.ts";
import { Failure, ignore } from "../failure.ts";
import type { Gesture, Verdict } from "../page/action/guard.ts";
import type { Fault } from "../page/action/target.ts";
import type { Point } from "../page/geometry.ts";
import type { Page } from "../tabs/page.ts";
import { within } from "../waiting.ts";
import { aimAt } from "./aim.ts";
import { answered, approach, commit } from "./gate.ts";
import { type Click, click, move } from "./mouse.ts";
import { retry } from "./ready.ts";

/** How to press, once the guard is set. */
export interface Press {
  presses: number;
  /** Whether the release is part of it. */
  whole: boolean;
  send: (input: Input, point: Point) => Promise<unknown>;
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
 * Waits for the element, and clicks it and nothing else.
 * @param name How the agent named it.
 * @returns A sentence to add, with a space before it, if the click took an unusual course.
 */
export async function clickOn(
  element: PageElement,
  name: string,
  { button = "left", count = 1, modifiers = 0 }: Partial<Click> = {},
): Promise<string> {
  const { fault } = await pressOn(element, name, await clicking(element.page, { button, count, modifiers }));
  if (!fault) return "";
  const became = fault.state === "stale" ? "left the page" : `became ${fault.state}`;
  return ` It ${became} as the button went down, so it got the press alone.`;
}

/** Clicks what is at a point, unless the pointer's arrival puts another control there. */
export async function clickAt(page: Page, point: Point, name: string, how: Click) {
  await pressAt(page, point, name, await clicking(page, how));
}

async function clicking(page: Page, how: Click): Promise<Press> {
  if (how.button === "right") await inEach(page.frames, (frame) => page.ask(frame, "holdBackMenu"));
  // A menu opens at the press of the right button, so its release is no longer the element's.
  return { presses: how.count, whole: how.button === "left", send: (input, point) => click(input, point, how) };
}

export async function pressOn(element: PageElement, name: string, press: Press) {
  const { page, frame } = element;
  const gesture = gestureOf(press, false);
  const isHolder = page.frames.length > 1 && (await element.ask("passesPressOn"));
  const others = isHolder ? [] : page.frames.filter(({ id }) => id !== frame.id);
  let verdict: Verdict = { stage: "unseen" };
  await guarding(page, frame, gesture, press, (deliver) =>
    aimAt(element, name, { enabled: true, gesture }, async (point) => {
      verdict = await deliver(point, others, !isHolder && frame.mimeType !== "application/pdf");
      return verdict.stage === "stopped" ? (verdict.fault ?? { state: "moving" }) : undefined;
    }),
  );
  if (verdict.stage === "cut") throw cutShort(name, verdict.fault);
  if (verdict.stage === "unseen") await explainUnseen(element, name);
  return verdict;
}

function gestureOf({ presses, whole, holding }: Press, bySpot: boolean): Gesture {
  return { id: crypto.randomUUID(), presses, whole: whole && !bySpot, held: holding !== undefined, bySpot };
}

/** Fails an action whose press the page was not seen to get, unless it could not have been. */
async function explainUnseen(element: PageElement, name: string) {
  // The browser's viewer covers the whole of a PDF's document, and takes its input.
  if (element.frame.mimeType === "application/pdf") return;
  if (await element.ask("passesPressOn").catch(ignore)) return;
  throw new Failure(`The press was sent, but the page was not seen to get it at ${name}. ${INPUT_BLOCKED}`);
}

export async function pressAt(page: Page, point: Point, name: string, press: Press) {
  const gesture = gestureOf(press, true);
  if (page.tab.painted !== page.top.loaderId) await page.painted();
  // A scroll bar is no element.
  const element = (await PageElement.at(page, point).catch(ignore)) ?? (await rootOf(page));
  await guarding(page, element.frame, gesture, press, async (deliver) => {
    await retry(page, `The control at ${name}`, async () => {
      const { fault, label } = await element.ask("aimAtSpot", gesture);
      page.call.control = label;
      return fault;
    });
    // Where several processes share the page, a frame has to pass to find the right one.
    if (page.tab.targets.size) await approach(page, point);
    const { stage, fault } = await deliver(point, [], false);
    if (stage === "unseen") await explainUnseen(element, name);
    if (stage !== "stopped") return;
    throw new Failure(
      `As the pointer arrived, ${fault?.detail} came to be at ${name}, so nothing was pressed. ` +
        "Repeat the action if that is what you mean, or else use a ref.",
    );
  });
}

async function rootOf(page: Page) {
  const root = await PageElement.from(page, page.top, "rootElement");
  if (!root) throw new Failure("The page is empty. Use navigate to load one.");
  return root;
}

/**
 * Runs `work`, which sets the guard in `frame` and then delivers a press, perhaps several times. No guard is left
 * behind, and none is lifted while input is on its way.
 */
async function guarding(
  page: Page,
  frame: Frame,
  { id }: Gesture,
  { send, holding }: Press,
  work: (deliver: (point: Point, others: Frame[], mustHear: boolean) => Promise<Verdict>) => Promise<void>,
) {
  const { call, tab } = page;
  let guarded = [frame];
  let handled: Promise<unknown> = Promise.resolve();
  let isSet = true;
  let lossesAtAiming = tab.losses;
  const hasLostHold = () => tab.losses > lossesAtAiming;
  const askAll = (how: "lift" | "verdict") => guarded.map((one) => page.tidy(one, "askGuard", id, how));

  /** @param mustHear Whether the guard is sure to hear a press that reaches its target. */
  async function deliver(point: Point, others: Frame[], mustHear: boolean) {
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
      return judge(given, losses, mustHear);
    };
    const verdict = await commit(page, "press", sendAndJudge, { wasHeldBack: ({ stage }) => stage === "stopped" });
    if (verdict.stage !== "stopped") return verdict;
    await holding?.letGo();
    page.pointer.pop();
    lossesAtAiming = tab.losses;
    isSet = true;
    return verdict;
  }

  /** What the guards saw of the press that has just been sent. */
  async function judge(given: Given, lossesBefore: number, mustHear: boolean): Promise<Verdict> {
    const error = await answered(call.race(handled));
    const wasInterrupted = error instanceof Error && (await page.wasInterrupted(error, lossesBefore));
    if (error instanceof Error && !wasInterrupted && !given.first) throw error;
    if (wasInterrupted) await page.awaitHold();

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
    if (wasInterrupted && final) return { stage: "stopped", fault: { state: "moving" } };
    // Another extension's frame that opens over the target is still blank then. It swallows the press, and ends the hold.
    if (mustHear && final && (await call.until(tab.changed, hasLostHold, VERDICT_MS)))
      return { stage: "stopped", fault: { state: "moving" } };
    if (mustHear && hasLostHold()) throw new Failure(BROKEN_OFF);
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

function cutShort(name: string, fault: Fault | undefined) {
  const why =
    fault?.state === "stale"
      ? fault.detail
      : fault?.state === "covered"
        ? `${fault.detail} came in the way.`
        : `It became ${fault?.state}.`;
  return new Failure(`${name} was pressed, but the page changed before the end, so the rest was held back. ${why}`);
}

/** Brings the pointer onto the element. What its arrival puts over the element is what hovering is for. */
export async function hoverOn(element: PageElement, name: string, modifiers: number) {
  const { page } = element;
  await aimAt(element, name, { enabled: false }, async (point) => {
    const before = await element.ask("placeInView");
    await move(page, point, modifiers);
    const isMissed = !(await element.ask("isHovered")) && before !== (await element.ask("placeInView"));
    if (!isMissed) page.pointer.push(point);
    return isMissed ? { state: "moving" } : undefined;
  });
}
