// Makes sure that the person sees that a question waits, without taking their keyboard. The question window may
// lie behind the browser and the toolbar button may not be pinned, so the system shows a notification too, and the
// asking session's tab group is marked.

import { ignore } from "../failure.ts";
import { focusQuestions, questions } from "../sites/questions.ts";
import { labelOf, sessions } from "../state/sessions.ts";
import { settings } from "../state/settings.ts";
import { changed } from "../state/store.ts";

const NOTIFICATION = "question";

export function drawAttention(ready: Promise<unknown>) {
  let asking: Set<string> = new Set();
  let shownIds = "";

  changed.listen(() => {
    void chrome.action.setBadgeText({ text: questions.length ? "?" : settings.paused ? "off" : "" });
    const ids = questions.map(({ id }) => id).join();
    if (ids === shownIds) return;
    const before = asking;
    [shownIds, asking] = [ids, new Set(questions.map(({ sessionId }) => sessionId))];
    for (const id of new Set([...before, ...asking])) markGroup(id, asking.has(id));
    void notify([...asking].map(labelOf)).catch(ignore);
  });
  chrome.notifications.onClicked.addListener(() => void ready.then(focusQuestions));
}

function markGroup(sessionId: string, isAsking: boolean) {
  const groupId = sessions.get(sessionId)?.groupId ?? null;
  const title = isAsking ? `${labelOf(sessionId)} is asking you` : labelOf(sessionId);
  if (groupId !== null) void chrome.tabGroups.update(groupId, { title }).catch(ignore);
}

/** A notification can show on a locked screen, so it names no site and quotes no message. */
async function notify(agents: string[]) {
  if (!agents.length) return void (await chrome.notifications.clear(NOTIFICATION));
  await chrome.notifications.create(NOTIFICATION, {
    type: "basic",
    iconUrl: chrome.runtime.getURL("icons/128.png"),
    title: "An agent is waiting for you",
    message: `Click to answer ${agents.join(", ")}.`,
    requireInteraction: true,
  });
}
