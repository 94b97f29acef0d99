// The first step of an action: from a ref or a target to the element that it names.
//
// A ref names a node as the thing that it was when it was read (`page/refs`). A target is looked up now, in every frame
// that the session may read (`page/targets`), and must have exactly one match. That match gets a ref, so from here on
// both are guarded in the same way.

import { inEach } from "../driver/driver.ts";
import { PageElement } from "../driver/element.ts";
import type { Frame } from "../driver/frames.ts";
import { survey, surveyForText } from "../driver/survey.ts";
import { Failure, ignore } from "../failure.ts";
import type { Queries } from "../page/index.ts";
import type { Lookup, Match, Use } from "../page/targets/lookup.ts";
import { readingsOf } from "../page/targets/syntax.ts";
import { MOST_ELEMENTS } from "../reading/caveats.ts";
import { clip } from "../result.ts";
import { refsOf } from "../state/refs.ts";
import type { Page } from "../tabs/page.ts";
import { approve } from "./approval.ts";
import { deedsOf } from "./gate.ts";
import { READY_MS, Refusal } from "./ready.ts";

export type Resolved = PageElement & {
  /** For messages: the ref as it was written, or the role, name and ref of a target's match. */
  name: string;
  /** It is the first radio button of a group that the target names by the words before it. */
  standsForGroup?: boolean;
};

/** A target that has no match, or several. */
export class NoSingleMatch extends Failure {
  constructor(
    message: string,
    readonly count: number,
  ) {
    super(message);
  }
}

type Answer = ReturnType<Queries["lookUpTargets"]>[number] & { frame: Frame };
type Single = { written: string; frame: Frame; token: string; match: Match };

const REF = /^ref_\d+$/;
const MOST_LISTED = 24;
/** A lookup walks the whole page, so it is repeated less often than other checks. */
const LOOKUP_REST_MS = 80;
const MOST_LOOKUPS = 4;
/** The steps that have looked up a target. */
const lookedUp = new WeakSet<Page>();

export const isRef = (written: string) => REF.test(written.trim());

/**
 * @param use What the step does with the element, which decides between a field and a button of the same name.
 * @param waitMs How long a target waits for its one match.
 */
export function resolve(page: Page, written: string, use: Use = "press", waitMs = READY_MS): Promise<Resolved> {
  const find = () => (isRef(written) ? resolveRef(page, written) : resolveTarget(page, written, use, waitMs));
  return use === "table" ? find() : approve(page, find);
}

/**
 * Runs a step again if the page replaced or reused a target's match before anything was sent. A target means whatever
 * has that name now, so that is no fault of the agent's.
 */
export function followingTargets<T>(page: Page, step: () => Promise<T>) {
  return findingAgain(page, step, () => lookedUp.has(page));
}

/** Runs a step that finds its own element again, if the page replaced that before anything was sent. */
export async function findingAgain<T>(page: Page, step: () => Promise<T>, mayRepeat = () => true): Promise<T> {
  const deeds = deedsOf(page.call).length;
  for (let attempt = 1; ; attempt++) {
    try {
      return await step();
    } catch (error) {
      const isStale = error instanceof Refusal && error.fault.state === "stale";
      const hasActed = deedsOf(page.call).length > deeds;
      if (!isStale || !mayRepeat() || hasActed || attempt === MOST_LOOKUPS) throw error;
    }
  }
}

async function resolveRef(page: Page, written: string) {
  const ref = written.trim();
  const found = (await refsOf(page.tab.tabId)).lookUp(ref);
  const frame = page.frames.find(({ id }) => id === found?.frameId);
  if (found && frame) {
    await page.permitFrame(frame);
    const [element, checked] = await Promise.all([
      PageElement.from(page, frame, "keyedNode", found.token, found.key).catch(ignore),
      page.ask(frame, "checkRef", found.token, found.key).catch(ignore),
    ]);
    if (checked?.refusal) throw new Failure(checked.refusal);
    if (element && checked) {
      page.call.targets.set(written, checked.target);
      return Object.assign(element, { ref, name: ref, key: found.key });
    }
  }
  page.check();
  throw new Failure(
    `${ref} is stale or unknown: its element is not on this page. Call read_page or find for current refs.`,
  );
}

async function resolveTarget(page: Page, written: string, use: Use, waitMs: number) {
  const [{ css, name: blank } = {}] = readingsOf(written);
  if (blank === "") throw new Failure('Give a ref such as ref_1, or a target such as Save or button "Save".');
  const fault = css !== undefined && (await page.ask(page.top, "faultOfSelector", css));
  if (fault) throw new Failure(`${fault} Write one such as css=#save, or the control's name.`);

  let looks = 0;
  const look = async () => {
    if (looks++) page.frames = await page.listFrames();
    const lookups = [{ written, use, mostElements: MOST_ELEMENTS }];
    const [answers = []] = await (looks > 1 ? lookIn(page, page.top, lookups) : lookFirst(page, lookups));
    return { answers, resolved: await onlyMatch(page, written, answers) };
  };
  // Several matches are waited out too, as a dialog that is fading away may hold one of them.
  const { answers, resolved } = await page.call.poll(waitMs, look, (seen) => seen.resolved, LOOKUP_REST_MS);
  if (resolved) return resolved;
  const matching = bestOf(answers);
  const count = matching.reduce((sum, answer) => sum + answer.count, 0);
  throw new NoSingleMatch(count > 1 ? severalMatches(written, matching, count) : noMatch(written, answers), count);
}

/**
 * Looks up several names in one walk of the page, and gives those that have exactly one match now. The rest are for
 * `resolve`, which waits and explains.
 */
export async function resolveAhead(page: Page, all: string[], use: Use) {
  const names = all.filter((written) => !isRef(written) && readingsOf(written)[0]?.name);
  const lookups = names.map((written) => ({ written, use, mostElements: MOST_ELEMENTS }));
  // Where the person may want to be asked about each control, each goes through `resolve`.
  const answers = names.length > 1 && !page.call.intent ? await lookFirst(page, lookups) : [];
  const singles = answers.flatMap((some, at) => singleOf(page, names[at] ?? "", some) ?? []);
  const resolved = new Map<string, Resolved>();
  for (const [frame, own] of Map.groupBy(singles, (single) => single.frame)) {
    await page.permitFrame(frame);
    const keys = own.map(({ match }) => match.key);
    const elements = await PageElement.keyed(page, frame, own[0]?.token ?? "", keys).catch(() => []);
    for (const [at, single] of own.entries()) {
      const element = elements[at];
      if (element) resolved.set(single.written, asResolved(element, single));
    }
  }
  return resolved;
}

/** The answers of the frames that have the likeliest reading of a target. */
function bestOf(answers: Answer[]) {
  const best = Math.min(...answers.map(({ rank }) => rank ?? Infinity));
  return answers.filter(({ rank }) => rank === best);
}

/** A target's match, if it has exactly one. */
function singleOf(page: Page, written: string, answers: Answer[]): Single | undefined {
  lookedUp.add(page);
  const [only, second] = bestOf(answers);
  const match = !second && only?.count === 1 ? only.matches[0] : undefined;
  return only && match && { written, frame: only.frame, token: only.token, match };
}

function asResolved(element: PageElement, { written, match }: Single): Resolved {
  const name = match.name + (/\sin\s+".*"$/s.exec(written.trim())?.[0] ?? "");
  return Object.assign(element, { ref: name, name, key: match.key, standsForGroup: match.standsForGroup });
}

async function onlyMatch(page: Page, written: string, answers: Answer[]) {
  const single = singleOf(page, written, answers);
  if (!single) return undefined;
  await page.permitFrame(single.frame);
  const element = await PageElement.from(page, single.frame, "keyedNode", single.token, single.match.key).catch(ignore);
  return element && asResolved(element, single);
}

/** Like `lookIn`, but does without the page's listeners if the answers cannot depend on them. */
async function lookFirst(page: Page, lookups: Lookup[]) {
  // How far a place reaches depends on which of its parts are controls.
  const isByName = ({ written, use }: Lookup) =>
    (use === "press" || use === "fill") && readingsOf(written).every(({ css, places }) => !css && !places.length);
  if (page.frames.length === 1 && lookups.every(isByName)) {
    const hasty = lookups.map((lookup) => ({ ...lookup, lacksListeners: true }));
    const answers = await lookIn(page, page.top, hasty);
    if (answers.flat().every(({ isCertain }) => isCertain)) return answers;
  }
  return lookIn(page, page.top, lookups);
}

/** For each lookup, the answers of a frame and of those that are shown in it. */
async function lookIn(page: Page, frame: Frame, lookups: Lookup[]): Promise<Answer[][]> {
  if (!page.mayRead(frame)) return [];
  await (lookups[0]?.lacksListeners ? surveyForText : survey)(page, frame);
  const answers = await page.ask(frame, "lookUpTargets", lookups);
  // The page may have moved to another site while it was being read.
  if (!page.mayRead(frame)) return [];
  if (answers[0]?.tooLarge && !lookups[0]?.written.trim().startsWith("css="))
    throw new Failure("The page is too large to be sure that a name has one match. Use find for a ref, or css=.");
  const placesOf = (inner: Frame, at = 0) => answers[at]?.frames.find(({ id }) => id === inner.id)?.inPlace;
  const shown = page.frames.filter((inner) => placesOf(inner));
  const lookupsIn = (inner: Frame) => lookups.map((lookup, at) => ({ ...lookup, inPlace: placesOf(inner, at) }));
  const below = await inEach(shown, (inner) => lookIn(page, inner, lookupsIn(inner)));
  page.check();
  return answers.map((answer, at) => [{ ...answer, frame }, ...below.flatMap((some) => some?.[at] ?? [])]);
}

function severalMatches(written: string, matching: Answer[], count: number) {
  const lines = matching.flatMap(({ matches }) => matches.map(({ line }) => line)).slice(0, MOST_LISTED);
  const more = count > lines.length ? [`and ${count - lines.length} more.`] : [];
  const advice = 'Use one of these refs, or add its role or its row, as in button "Ship" in "Order 1":';
  return [`The target ${clip(written, 200)} has ${count} matches. ${advice}`, ...lines, ...more, ""].join("\n");
}

function noMatch(written: string, answers: Answer[]) {
  const nearest = answers.flatMap((answer) => answer.nearest).sort((a, b) => b.score - a.score);
  const phrase = answers.every(({ missingPhrase }) => missingPhrase) ? answers[0]?.missingPhrase : undefined;
  const sentences = [
    `Nothing that is shown matches the target ${clip(written, 200)}.`,
    phrase && `No row, card, dialog or section has the words ${JSON.stringify(clip(phrase, 100))}.`,
    / in [^"]+$/.test(written) && 'To name a row, put its words in quotes, as in Ship in "Order 1".',
    answers[0]?.isBehindModal && "A dialog is open, and hides what is behind it.",
    nearest.length ? "These come nearest:" : "Call read_page for what is there.",
  ];
  const lines = nearest.slice(0, MOST_LISTED).map(({ line }) => `\n${line}`);
  return sentences.filter(Boolean).join(" ") + lines.join("") + (lines.length ? "\n" : "");
}
