// Questions that wait for the person. They are shown in a window of the extension's own, which belongs to
// no session and so is out of every tool's reach. It opens without focus, so that typing cannot answer it.

import { ignore } from "../failure.js";
import { saveSessions, sessions } from "../state/sessions.js";
import { listSite, settings } from "../state/settings.js";
import { changed, load, store } from "../state/store.js";
import { Turns } from "../waiting.js";
import { ruleFor } from "./rules.js";

/**
 * @typedef {object} Question
 * @property {string} id
 * @property {string} sessionId
 * @property {string} [site] Absent when the question is "use this browser?".
 * @property {string} [inside] The site whose page holds `site` as a frame.
 * @property {Answer} [answer]
 *
 * @typedef {"once" | "always" | "never" | "yes" | "no"} Answer
 */

/** @type {Question[]} */
export let questions = [];
/** @type {number | undefined} */
let windowId;
const turns = new Turns();

export async function restoreQuestions() {
  const stored = await load("session", "questions");
  // "Use this browser?" belongs to a call, and no call outlives the worker.
  questions = (stored?.questions ?? []).filter((/** @type {Question} */ question) => question.site);
  windowId = stored?.windowId;
  if (stored) void turns.take(show);
}

/** @param {Question} question */
export function isOpen(question) {
  return questions.includes(question);
}

/**
 * @param {string} sessionId
 * @param {string} site
 * @param {string} [inside]
 */
export function askAboutSite(sessionId, site, inside) {
  return (
    questions.find((open) => open.sessionId === sessionId && open.site === site) ?? ask({ sessionId, site, inside })
  );
}

/** @param {Omit<Question, "id">} subject */
export function ask(subject) {
  /** @type {Question} */
  const question = { id: crypto.randomUUID(), ...subject };
  replace([...questions, question]);
  return question;
}

/**
 * @param {string} id
 * @param {Answer} given
 */
export function answer(id, given) {
  const question = questions.find((open) => open.id === id);
  if (!question) return;
  question.answer = given;
  if (question.site && given === "once") {
    sessions.get(question.sessionId)?.once.push(question.site);
    void saveSessions();
  } else if (question.site && (given === "always" || given === "never")) {
    void listSite(question.site, given);
  }
  withdraw((open) => open === question);
}

/** @param {(question: Question) => unknown} unwanted */
export function withdraw(unwanted) {
  if (questions.some(unwanted)) replace(questions.filter((question) => !unwanted(question)));
}

/**
 * Closing the window is no answer: the questions are dropped, and nothing is allowed or refused.
 * @param {number} closedId
 */
export function windowClosed(closedId) {
  if (closedId !== windowId) return;
  windowId = undefined;
  replace([]);
}

changed.listen(() => withdraw(({ site }) => site && ruleFor(settings.sites, site)));

/** @param {Question[]} next */
function replace(next) {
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
      height: 420,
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
