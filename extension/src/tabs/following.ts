// Hears what is typed in the sessions' tabs (`page/content/follow.ts`), by the agent or by the person.

import { inEveryFrame } from "../driver/content.ts";
import { debuggeeFor } from "../driver/debuggees.ts";
import type { News } from "../page/content/follow.ts";
import { maskerOf } from "../secrets.ts";
import { saveSecrets } from "../state/learned-secrets.ts";
import { type Member, ownerOf, saveSessions } from "../state/sessions.ts";

export function followTyping(ready: Promise<unknown>) {
  chrome.runtime.onMessage.addListener((news: News, { tab }, answer) => {
    const tabId = tab?.id ?? -1;
    void ready.then(() => ("asks" in news ? answer(isWithPerson(tabId)) : hear(tabId, news)));
    return "asks" in news;
  });
  chrome.webNavigation.onCommitted.addListener(({ tabId, frameId }) => void ready.then(() => begin(tabId, frameId)));
}

function isWithPerson(tabId: number) {
  return !ownerOf(tabId) || debuggeeFor(tabId).isWithPerson;
}

function begin(tabId: number, frameId: number) {
  const member = ownerOf(tabId)?.member;
  if (!member) return;
  void inEveryFrame(tabId, "follow", frameId);
  if (frameId === 0) change(member, { hasInput: false });
}

function hear(tabId: number, news: News) {
  const owner = ownerOf(tabId);
  if (!owner) return;
  const tab = debuggeeFor(tabId);
  if ("completed" in news) {
    tab.completedGesture = news.completed;
    return tab.changed.raise();
  }
  if ("password" in news) maskerOf(owner.session).learnPassword(news.password);
  if ("card" in news) maskerOf(owner.session).learnCard(news.card);
  if (!("inputAt" in news)) return void saveSecrets();
  if (news.inputAt <= tab.agentsInput.lastedUntil) return change(owner.member, { hasInput: true });
  const wasWithPerson = tab.isWithPerson;
  tab.isWithPerson ||= !tab.interrupt;
  change(owner.member, { hasInput: true, disposable: false }, wasWithPerson !== tab.isWithPerson);
}

function change(member: Member, facts: Partial<Member>, isNews = false) {
  if (!isNews && Object.entries(facts).every(([key, value]) => Boolean(Reflect.get(member, key)) === value)) return;
  Object.assign(member, facts);
  void saveSessions();
}
