// A restart of the browser, or a reload of the extension, ends every session but brings its tab group back. Such a group
// has a new id, so it is known by its title and colour, and dissolved. Its tabs stay, as the person's.

import { ignore } from "../failure.ts";
import { sessions } from "../state/sessions.ts";
import { changed, load, store } from "../state/store.ts";
import { Turns } from "../waiting.ts";
import { groupOf, membershipTurns } from "./membership.ts";

/** The person may restore the old windows some time after the start. */
const RESTORED_WITHIN_MS = 5 * 60 * 1000;

const lookOf = ({ title, color }: chrome.tabGroups.TabGroup) => `${color} ${title}`;

export function dissolveDeadGroups(restored: Promise<unknown>) {
  const turns = new Turns();
  let [dead, stored, ids] = [[] as string[], "", ""];
  const ready = restored.then(async () => {
    // Sessions outlive a worker, so with any there this is no restart.
    if (!sessions.size) dead = (await load<string[]>("local", "groups")) ?? [];
    stored = dead.join();
    setTimeout(() => ((dead = []), review()), RESTORED_WITHIN_MS);
  });

  function review() {
    const work = async () => {
      await ready;
      if (dead.length) await membershipTurns.take(dissolve);
      const live = await Promise.all([...sessions.values()].map(groupOf));
      const looks = [...dead, ...live.flatMap((group) => (group ? lookOf(group) : []))];
      // A browser that is quitting closes its groups first, so only the end of a session takes one off the list.
      const isClosing = live.some((group, nth) => !group && [...sessions.values()][nth]?.tabs.length);
      if (!isClosing && stored !== looks.join()) await store("local", "groups", looks);
      if (!isClosing) stored = looks.join();
    };
    void turns.take(work).catch(ignore);
  }

  async function dissolve() {
    for (const group of await chrome.tabGroups.query({})) {
      const isLive = [...sessions.values()].some(({ groupId }) => groupId === group.id);
      if (isLive || !dead.includes(lookOf(group))) continue;
      dead.splice(dead.indexOf(lookOf(group)), 1);
      for (const { id = -1 } of await chrome.tabs.query({ groupId: group.id })) await chrome.tabs.ungroup(id);
    }
  }

  chrome.tabGroups.onCreated.addListener(review);
  chrome.tabGroups.onUpdated.addListener(review);
  changed.listen(() => {
    const now = [...sessions.values()].map(({ groupId, stopped }) => stopped || groupId).join();
    if (now !== ids) review();
    ids = now;
  });
  review();
}
