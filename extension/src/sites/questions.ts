// Questions that wait for the person. They are shown in a window of the extension's own, which belongs to
// no session and so is out of every tool's reach. It opens without focus, so that typing cannot answer it.

import { ignore } from "../failure.ts";
import { record } from "../state/history.ts";
import { ownerOf, saveSessions, sessions } from "../state/sessions.ts";
import { changeSettings, listSite, settings } from "../state/settings.ts";
import { changed, load, store } from "../state/store.ts";
import { Turns } from "../waiting.ts";
import { type Rule, ruleFor } from "./rules.ts";

export interface Question {
  id: string;
  sessionId: string;
  /** For "may it use this site?". */
  site?: string;
  /** For "please do this in my tab". With none of these three, the question is "use this browser?". */
  request?: { tabId: number; message: string; pick?: boolean };
  /** For "may it do this, this once?". */
  consent?: Consent;
  /** The site whose page holds `site` as a frame. */
  inside?: string;
  answer?: Answer;
}

/** One thing that an agent wants to do. Only `wants` and `note` are tabrelay's own words. */
export interface Consent {
  /** Goes on from the agent's name, and ends before the site. */
  wants: string;
  site: string;
  /** What exactly the yes is for. */
  items: string[];
  note: string;
  /** What else must be the same for an answer to hold. It is not shown. */
  scope?: string;
  /** What the log keeps of the items, which may hold what an agent is to type. */
  logged?: { control?: string; files?: string[] };
}

export type Answer = Rule | "once" | "yes" | "no";

export let questions: Question[] = [];
let windowId: number | undefined;
const turns = new Turns();
/** One press of "Cancel" is reported for each tab, and the first report may have closed the window. */
const SAME_PRESS_MS = 500;
let cancelledAt = 0;

export async function restoreQuestions() {
  const stored = await load<{ questions: Question[]; windowId?: number }>("session", "questions");
  // The other kinds belong to calls, and no call outlives the worker.
  questions = (stored?.questions ?? []).filter((question: Question) => question.site ?? question.request);
  windowId = stored?.windowId;
  if (stored) void turns.take(show);
}

export function isOpen(question: Question) {
  return questions.includes(question);
}

export function askAboutSite(sessionId: string, site: string, inside?: string) {
  return (
    questions.find((open) => open.sessionId === sessionId && open.site === site) ?? ask({ sessionId, site, inside })
  );
}

export function ask(subject: Omit<Question, "id">) {
  const question: Question = { id: crypto.randomUUID(), ...subject };
  replace([...questions, question]);
  return question;
}

export function answer(id: string, given: Answer) {
  const question = questions.find((open) => open.id === id);
  if (!question) return;
  question.answer = given;
  recordAnswer(question, given);
  if (question.site && given === "once") {
    sessions.get(question.sessionId)?.once.push(question.site);
    void saveSessions();
  } else if (question.site && given !== "once" && given !== "yes" && given !== "no") {
    void listSite(question.site, given);
  }
  withdraw((open) => open === question);
}

/** An agent's message is left out, as it may say what the person is to type. */
function recordAnswer({ sessionId, site, request, consent }: Question, given: Answer) {
  const subject = site ? "(use this site)" : request ? "(help in its tab)" : "(use this browser)";
  const outcomes = {
    once: "allowed once",
    always: "always allowed",
    ask: "ask first",
    read: "read only",
    never: "never allowed",
    yes: "said yes",
    no: "said no",
  };
  record(sessions.get(sessionId), {
    action: "question",
    address: site ?? consent?.site,
    control: consent ? `(${consent.wants} ${consent.site})` : subject,
    ...consent?.logged,
    outcome: outcomes[given],
  });
}

export function withdraw(unwanted: (question: Question) => unknown) {
  if (questions.some(unwanted)) replace(questions.filter((question) => !unwanted(question)));
}

/** Closing the window is no answer: the questions are dropped, and nothing is allowed or refused. */
export function windowClosed(closedId: number) {
  if (closedId !== windowId) return;
  windowId = undefined;
  replace([]);
}

/**
 * "Cancel" on the browser's debugging bar means stop, so it pauses all agents. But the browser shows that bar
 * in every window, and in the question window it reads as "no": there it only closes the questions.
 */
export async function debuggingCancelled() {
  if (windowId !== undefined && (await chrome.windows.get(windowId).catch(ignore))?.focused) replace([]);
  else if (Date.now() - cancelledAt > SAME_PRESS_MS) return changeSettings({ paused: true });
  cancelledAt = Date.now();
}

/** Brings the question window to the front, once the person has asked for that. */
export async function focusQuestions() {
  if (windowId !== undefined) await chrome.windows.update(windowId, { focused: true }).catch(ignore);
}

function isMoot({ site, request, sessionId }: Question) {
  return site ? ruleFor(settings.sites, site) : request && ownerOf(request.tabId)?.session.id !== sessionId;
}

changed.listen(() => withdraw(isMoot));

function replace(next: Question[]) {
  questions = next;
  changed.raise();
  void turns.take(show);
}

async function show() {
  if (questions.length && windowId === undefined) {
    const shown = await chrome.windows.create({
      url: "ui/ask.html",
      type: "popup",
      width: 440,
      height: 460,
      focused: false,
    });
    windowId = shown?.id;
    if (windowId !== undefined) await chrome.windows.update(windowId, { drawAttention: true }).catch(ignore);
  } else if (!questions.length && windowId !== undefined) {
    const closing = windowId;
    windowId = undefined;
    await chrome.windows.remove(closing).catch(ignore);
  }
  await store("session", "questions", { questions, windowId });
}
