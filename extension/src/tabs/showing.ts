// The person shows agents a tab of their own. They need not say which agent, and it need not have started: the tab waits
// for the next session that lists its tabs. If other agents are at work too, the person is asked whether that is the one.

import { Failure, ignore } from "../failure.ts";
import { originOf } from "../places.ts";
import { nameOf, verdict } from "../sites/permission.ts";
import { type Question, ask, isOpen, withdraw } from "../sites/questions.ts";
import { record } from "../state/history.ts";
import { type Session, ownerOf, saveSessions, sessions } from "../state/sessions.ts";
import { changed, load, store } from "../state/store.ts";
import { adoptTab } from "./membership.ts";
import { pointingIn } from "./pointing.ts";

/** How long a tab waits for an agent, and how long after its last call an agent counts as being at work. */
const WAIT_MS = 5 * 60 * 1000;

let shown: { tabId: number; url: string; at: number } | undefined;
const asked = new Map<Session, Question>();

export async function restoreShown() {
  shown = await load<typeof shown>("session", "shown");
}

/** The tab that waits for an agent. */
export function shownTab() {
  return shown && Date.now() - shown.at < WAIT_MS ? shown : undefined;
}

/** With no tab, it takes back the one that waits. */
export async function showToAgents(tab?: chrome.tabs.Tab) {
  const { id: tabId = -1, url = "" } = tab ?? {};
  if (tab && !originOf(url)) throw new Failure("Only a web page can be shown to an agent.");
  const owner = ownerOf(tabId)?.session;
  const before = shown;
  shown = tab && { tabId, url: originOf(url) ?? "", at: Date.now() };
  const questions = [...asked.values()];
  asked.clear();
  withdraw((question) => questions.includes(question));
  if (before) void chrome.action.setBadgeText({ tabId: before.tabId }).catch(ignore);
  if (shown && !owner) void chrome.action.setBadgeText({ tabId, text: "look" }).catch(ignore);
  changed.raise();
  await store("session", "shown", shown);
}

/** Gives a session one of the person's tabs. That counts as "Allow once" for a site that has no answer yet. */
export async function handOver(session: Session, { id: tabId = -1, url = "" }: chrome.tabs.Tab) {
  if (ownerOf(tabId)?.session !== session) await adoptTab(session, tabId, { disposable: false, handed: true });
  if (ownerOf(tabId)?.session !== session) return;
  const origin = originOf(url);
  if (origin && verdict(session, url) === "undecided") session.once.push(origin);
  record(session, { action: "hand over a tab", address: url, outcome: "by the person" });
  await saveSessions();
}

/** Lets a session have the tab that waits, if it is to have it. Gives what to tell its agent. */
export async function takeShownTab(session: Session) {
  const waiting = shownTab();
  const tab = waiting && (await chrome.tabs.get(waiting.tabId).catch(ignore));
  // The person has gone on to another site in it, and did not show that.
  if (!waiting || waiting !== shown || !tab || originOf(tab.url ?? "") !== waiting.url) return undefined;
  const owner = ownerOf(waiting.tabId)?.session;
  const question = asked.get(session);
  if ((owner && owner !== session) || (question && !isOpen(question) && question.answer !== "yes")) return undefined;
  if (pointingIn.has(waiting.tabId)) return "The person is pointing at something for you. Call again in a moment.";
  const isAtWork = (other: Session) => other !== session && !other.stopped && Date.now() - other.usedAt < WAIT_MS;
  if (!owner && question?.answer !== "yes" && (question || [...sessions.values()].some(isAtWork))) {
    const note = "Several agents are at work. Say yes if the tab is for this one.";
    const consent = { wants: "would get the tab that you showed, of", site: nameOf(waiting.url), items: [], note };
    if (!question) asked.set(session, ask({ sessionId: session.id, consent }));
    return "The person has shown a tab, and is being asked whether it is for you. If you expect one, call again in a moment.";
  }
  await Promise.all([showToAgents(), handOver(session, tab)]);
  return `The person has shown you tab ${waiting.tabId}. Reading it also tells what they have selected or pointed at.`;
}
