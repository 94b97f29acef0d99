// The gate. Nothing but `commit` sends input, navigates or runs an agent's code.
//
// Just before it does, with no wait in between, it checks the deadline, a cancel, Pause and End, what the session may
// do, and the person's answers about the sites in use. A refusal there is thrown, and so stops the whole action.
//
// It also keeps the only record of what has reached the page, from which a call's outcome is read (`outcome.ts`).
// Input counts from the moment at which it is sent, and leaves the record only by the page's own proof that a guard
// held it back. Moving the pointer to aim is checked but not recorded. Letting go of a key or a button always passes.

import { rest } from "../clock.ts";
import type { Debuggee } from "../driver/debuggee.ts";
import { type OnNode, PageElement } from "../driver/element.ts";
import type { StoppedLoad } from "../driver/fence.ts";
import { type Input, inputTo, prepareAct } from "../driver/input.ts";
import { BROKEN_OFF, HUNG, HUNG_MS, NOT_TAKEN } from "../driver/trouble.ts";
import { Failure, ignore, messageOf } from "../failure.ts";
import type { Point } from "../page/geometry.ts";
import type { Acts } from "../page/index.ts";
import type { Call } from "../state/call.ts";
import { ownerOf, refusalFor } from "../state/sessions.ts";
import type { Page } from "../tabs/page.ts";
import { within } from "../waiting.ts";
import { requireApproved } from "./approval.ts";
import { requireMayDo } from "./limits.ts";

/** What can be done to a page or a tab. */
export type Deed =
  | "press"
  | "move"
  | "key"
  | "focus"
  | "value"
  | "files"
  | "script"
  | "answer"
  | "scroll"
  | "load"
  | "tab"
  | "setting"
  | "save";

interface Sent {
  /** Only ever added to. */
  readonly reached: Deed[];
  /** Sent, and not yet answered. */
  readonly underWay: Set<{ deed: Deed }>;
  /** Where in `reached` the present step of a batch begins. */
  stepStart: number;
  onSent?: (deed: Deed) => void;
}

interface Terms<T> {
  /** Whether the answer proves that the page got nothing. */
  wasHeldBack?: (answer: T) => boolean;
  /** For a load, the address that it goes to. That is then checked instead of the page that it leaves. */
  destination?: string;
  /** Whether the page is sure to lack what a lost hold has cut off, or may as well get it twice. It is then sent again. */
  isStillWanted?: () => boolean | Promise<boolean>;
}

const MOST_ATTEMPTS = 10;
/** How long a release that found the hold lost waits for it to be taken again. */
const RELEASE_REST_MS = 50;
const records = new WeakMap<Call, Sent>();

function recordOf(call: Call) {
  const record = records.get(call) ?? { reached: [], underWay: new Set(), stepStart: 0 };
  records.set(call, record);
  return record;
}

/** What has reached the page, or may have: in the whole call, or in its present step. */
export function deedsOf(call: Call, span: "call" | "step" = "step") {
  const { reached, underWay, stepStart } = recordOf(call);
  return [...reached.slice(span === "step" ? stepStart : 0), ...[...underWay].map(({ deed }) => deed)];
}

/** Whether the call's present step has sent anything. */
export function hasActed(call: Call) {
  const { reached, underWay, stepStart } = recordOf(call);
  return reached.length > stepStart || underWay.size > 0;
}

/** A batch goes on to its next step. */
export function beginStep(call: Call) {
  const record = recordOf(call);
  record.stepStart = record.reached.length;
}

/** Has `hear` told of each thing that the call sends from now on, once that is on its way. */
export function whenSent(call: Call, hear: (deed: Deed) => void) {
  recordOf(call).onSent = hear;
}

function requireWanted(call: Call) {
  const refusal = refusalFor(call.session);
  if (refusal) call.stop(refusal);
  call.check();
}

/** `send` must send all that it is going to before it first waits, as its `Input` is closed after that. */
export async function commit<T>(page: Page, deed: Deed, send: (input: Input) => Promise<T>, terms: Terms<T> = {}) {
  requireMayDo(page.call, deed);
  return pass(page, terms, (input) => {
    requireApproved(page, deed);
    return record(page.call, deed, send(input), terms.wasHeldBack);
  });
}

/** Sends the rest of a deed that is on record already, under the same checks. */
export function commitRest<T>(page: Page, send: (input: Input) => Promise<T>) {
  return pass(page, {}, send);
}

/** Like `commit`, for what the browser does to a tab with no debugger: opening, closing, loading and saving. */
export function commitToBrowser<T>(
  call: Call,
  deed: Deed,
  send: () => Promise<T>,
  wasHeldBack?: Terms<T>["wasHeldBack"],
) {
  requireWanted(call);
  requireMayDo(call, deed);
  return call.race(record(call, deed, send(), wasHeldBack));
}

/** Commits one of the library's functions that change an element. One that answers `refused` has changed nothing. */
export async function commitAct<N extends keyof OnNode<Acts> & keyof Acts>(
  element: PageElement,
  deed: Deed,
  name: N,
  ...args: OnNode<Acts>[N]
) {
  const isRefusal = (answer: unknown) => answer instanceof Object && "refused" in answer;
  const { page, frame } = element;
  const library = async () => `${await page.tab.worldOf(frame)} ${page.tab.frames.get(frame.id)?.loaderId}`;
  const id = crypto.randomUUID();
  let send = await prepareAct(element, name, args, id);
  const sentTo = await page.repeating(library);
  for (let attempt = 1; ; attempt++) {
    try {
      const answer = await commit(page, deed, send, { wasHeldBack: isRefusal });
      page.member.hasInput ||= !isRefusal(answer);
      return answer;
    } catch (error) {
      // A password manager's menu has cut off the answer. Only the library that was sent the act knows whether it ran.
      if (messageOf(error) !== BROKEN_OFF || attempt === MOST_ATTEMPTS) throw error;
      const again = await prepareAct(element, name, args, id).catch(ignore);
      if (!again || (await page.repeating(library).catch(ignore)) !== sentTo) throw error;
      send = again;
    }
  }
}

/** Moves the pointer or the focus on the way to an action. That presses and types nothing, so it is not recorded. */
export async function approach(page: Page, goal: Point | PageElement) {
  if (goal instanceof PageElement) requireMayDo(page.call, "focus");
  await untilSent(page, async () => {
    const send: (input: Input) => Promise<unknown> =
      goal instanceof PageElement
        ? await prepareAct(goal, "takeFocus", [])
        : (input) => input.mouse({ type: "mouseMoved", ...goal });
    await answered(pass(page, {}, send));
  });
}

/** Prepares and sends again, if another extension's frame ended the debugger's hold before anything that counts was sent. */
export async function untilSent<T>({ call }: Page, prepareAndSend: () => Promise<T>) {
  const deeds = deedsOf(call).length;
  for (let attempt = 1; ; attempt++) {
    try {
      return await prepareAndSend();
    } catch (error) {
      if (messageOf(error) !== BROKEN_OFF || deedsOf(call).length > deeds || attempt === MOST_ATTEMPTS) throw error;
    }
  }
}

/** Lets go of a key or a button, or calls off a drag. It works even once the call is over. */
export async function release({ tab }: Page, send: (input: Pick<Input, "key" | "mouse" | "drag">) => Promise<unknown>) {
  for (let attempt = 1; ; attempt++) {
    await tab.regaining;
    try {
      return await send(inputTo(tab, ignore));
    } catch (error) {
      if (!NOT_TAKEN.test(messageOf(error)) || attempt === MOST_ATTEMPTS) throw error;
      await rest(RELEASE_REST_MS);
    }
  }
}

/**
 * Makes a page's own load, which was stopped before it reached its site, now that the person has allowed it.
 * Gives whether it could.
 */
export async function loadAgain(tab: Debuggee, { again }: StoppedLoad) {
  await tab.attach();
  if (!tab.interrupt) tab.detachWhenIdle();
  const code = await again?.();
  const session = ownerOf(tab.tabId)?.session;
  if (!session || refusalFor(session)) return false;
  const input = inputTo(tab, ignore);
  if (!again) return input.reload().then(() => true);
  return code !== undefined && (await input.evaluate(code.request, code.target)).result.value === true;
}

/** The page answers an input event once its handlers have run, which a hung one never does. */
export async function answered<T>(handling: Promise<T>) {
  if (!(await within(HUNG_MS, handling))) throw new Failure(HUNG);
  return handling;
}

async function pass<T>(page: Page, { destination, isStillWanted }: Terms<T>, send: (input: Input) => Promise<T>) {
  const { call, tab } = page;
  for (let attempt = 1; ; attempt++) {
    await page.awaitHold();
    requireWanted(call);
    page.check();
    page.requireAllowed(destination);
    const { losses } = tab;
    let isOpen = true;
    const sending = send(
      inputTo(tab, () => {
        if (!isOpen) throw new Error("input was sent after the gate had closed");
      }),
    );
    isOpen = false;
    try {
      return await call.race(sending);
    } catch (error) {
      if (!(await page.wasInterrupted(error, losses))) throw error;
      const maySendAgain = NOT_TAKEN.test(messageOf(error)) || (await isStillWanted?.());
      if (!maySendAgain || attempt === MOST_ATTEMPTS) throw new Failure(BROKEN_OFF);
    }
  }
}

async function record<T>(call: Call, deed: Deed, sending: Promise<T>, wasHeldBack?: (answer: T) => boolean) {
  const { reached, underWay, onSent } = recordOf(call);
  const sent = { deed };
  underWay.add(sent);
  onSent?.(deed);
  try {
    const answer = await sending;
    if (!wasHeldBack?.(answer)) reached.push(deed);
    return answer;
  } catch (error) {
    if (error instanceof Failure || !NOT_TAKEN.test(messageOf(error))) reached.push(deed);
    throw error;
  } finally {
    underWay.delete(sent);
  }
}
