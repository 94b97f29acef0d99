// What the sessions' maskers have learned outlasts the worker, since a page can send a password long after it was typed.
// The browser keeps this storage in memory only, and lets no page or content script read it.

import { type Masker, maskerOf } from "../secrets.ts";
import { sessions } from "./sessions.ts";
import { changed, load, store } from "./store.ts";

type Learned = [sessionId: string, Masker["learned"]][];

let savedIds: string[] = [];

/** To be called once the sessions have been restored. */
export async function restoreSecrets() {
  const learned = (await load<Learned>("session", "secrets")) ?? [];
  savedIds = learned.map(([id]) => id);
  for (const [id, { passwords, cards }] of learned) {
    const masker = maskerOf(sessions.get(id) ?? {});
    for (const password of passwords) masker.learnPassword(password);
    for (const card of cards) masker.learnCard(card);
  }
  changed.listen(() => savedIds.every((id) => sessions.has(id)) || void saveSecrets());
}

export function saveSecrets() {
  const learned: Learned = [...sessions].map(([id, session]) => [id, maskerOf(session).learned]);
  savedIds = [...sessions.keys()];
  return store("session", "secrets", learned);
}
