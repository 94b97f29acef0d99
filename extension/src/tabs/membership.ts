// Tabs joining and leaving sessions. Changes take turns, so that two calls cannot each make a group.

import { inEveryFrame } from "../driver/content.ts";
import { dropDebuggee } from "../driver/debuggees.ts";
import { forgetFiles } from "../driver/downloads.ts";
import { replacedBy } from "../driver/trouble.ts";
import { ignore } from "../failure.ts";
import { withdraw } from "../sites/questions.ts";
import { dropRefs } from "../state/refs.ts";
import { type Member, type Session, labelOf, ownerOf, saveSessions, sessions } from "../state/sessions.ts";
import { Turns, within } from "../waiting.ts";
import { closeTab } from "./closing.ts";

const COLOURS = ["blue", "green", "purple", "orange", "cyan", "pink", "yellow", "red"] as const;
/** A tab that has not closed in this time when its session ends is given back. */
const CLOSING_MS = 15_000;
export const membershipTurns = new Turns();

type Joining = Pick<Member, "disposable" | "handed">;

/** Gives a session a tab that exists already, taking it from any other. */
export function adoptTab(session: Session, tabId: number, how: Joining) {
  return membershipTurns.take(async () => {
    if (sessions.get(session.id) !== session || session.stopped) return;
    await leave(tabId);
    await join(session, tabId, how);
  });
}

/** Takes a tab that has been closed out of its session. */
export function releaseTab(tabId: number) {
  return membershipTurns.take(async () => {
    await dropDebuggee(tabId, { closed: true });
    await leave(tabId);
  });
}

/** The browser gives a tab a new id when it discards its page. The tab stays in its session. */
export async function replaceTab(successor: number, tabId: number) {
  const member: Member | undefined = ownerOf(tabId)?.member;
  if (!member) return;
  member.tabId = successor;
  member.formerIds = [...(member.formerIds ?? []), tabId].slice(-10);
  await Promise.all([saveSessions(), dropDebuggee(tabId, { reason: replacedBy(tabId, successor) }), dropRefs(tabId)]);
}

/** The present id of a tab of this session that once had this one. */
export function successorOf(session: Session, tabId: number) {
  return session.tabs.find(({ formerIds }: Member) => formerIds?.includes(tabId))?.tabId;
}

/** Dragging a tab out of its session's group takes it back. Moving the whole group does not. */
export function releaseIfUngrouped(tabId: number) {
  return membershipTurns.take(async () => {
    const owner = ownerOf(tabId);
    const tab = await chrome.tabs.get(tabId).catch(ignore);
    if (owner?.member.grouped && tab?.groupId !== (owner.member.groupId ?? owner.session.groupId)) await leave(tabId);
  });
}

/**
 * Closes the tabs that the session opened and the person never looked at or used, unless they have unsaved work, and
 * hands back the rest.
 * @param options The agent is still there, so the session is kept, to refuse it.
 */
export async function endSession(session: Session, { byPerson = false }: { byPerson?: boolean } = {}) {
  if (byPerson) Object.assign(session, { stopped: true, once: [] });
  else sessions.delete(session.id);
  const tabs = session.tabs.splice(0);
  withdraw(({ sessionId }) => sessionId === session.id);
  forgetFiles(session.id);
  void saveSessions();
  // A tab may be on its way in. The closing itself takes no turn, as a page can hold it up.
  const late = await membershipTurns.take(async () => session.tabs.splice(0));
  const leaving = [...tabs, ...late].map(async (member) => {
    if (member.disposable) await within(CLOSING_MS, closeTab(member)).catch(ignore);
    await chrome.tabs.ungroup(member.tabId).catch(ignore);
    await handBack(member);
  });
  await Promise.all(leaving);
}

export async function groupOf({ groupId }: Pick<Session, "groupId">) {
  return groupId === null ? undefined : chrome.tabGroups.get(groupId).catch(ignore);
}

export async function join(session: Session, tabId: number, how: Joining) {
  // To save memory, the browser would unload an idle tab, and with it a half-filled form.
  await chrome.tabs.update(tabId, { autoDiscardable: false });
  const { windowId, pinned, index } = await chrome.tabs.get(tabId);
  // Joining a group unpins a tab.
  const member: Member = { tabId, ...how, grouped: false, pinnedAt: pinned ? index : undefined };
  session.tabs.push(member);
  void inEveryFrame(tabId, "follow");
  try {
    if ((await chrome.windows.get(windowId)).type !== "normal") return;
    // Joining a group moves a tab to that group's window, so each window gets a group of its own.
    const main = await groupOf(session);
    const others = await Promise.all(session.tabs.map(({ groupId = null }) => groupOf({ groupId })));
    const group = [main, ...others].find((one) => one?.windowId === windowId);
    const groupId = await chrome.tabs.group(
      group ? { tabIds: tabId, groupId: group.id } : { tabIds: tabId, createProperties: { windowId } },
    );
    if (main && groupId !== main.id) member.groupId = groupId;
    else session.groupId = groupId;
    member.grouped = true;
    const color = COLOURS[[...sessions.keys()].indexOf(session.id) % COLOURS.length];
    if (!group) await chrome.tabGroups.update(groupId, { title: labelOf(session.id), color });
  } catch (error) {
    // Chrome refuses while the person is dragging a tab. The tab is the session's all the same.
    console.warn("A tab could not be grouped.", error);
  } finally {
    await saveSessions();
  }
}

async function leave(tabId: number) {
  const owner = ownerOf(tabId);
  if (!owner) return;
  owner.session.tabs.splice(owner.session.tabs.indexOf(owner.member), 1);
  if (!owner.session.tabs.length) owner.session.once = [];
  await Promise.all([saveSessions(), handBack(owner.member)]);
}

async function handBack({ tabId, pinnedAt }: Member) {
  const restore = async () => {
    await chrome.tabs.update(tabId, { autoDiscardable: true });
    if (pinnedAt === undefined || (await chrome.tabs.get(tabId)).pinned) return;
    await chrome.tabs.update(tabId, { pinned: true });
    await chrome.tabs.move(tabId, { index: pinnedAt });
  };
  await Promise.all([dropDebuggee(tabId), dropRefs(tabId), restore().catch(ignore)]);
}
