// Tabs joining and leaving sessions. Changes take turns, so that two calls cannot each make a group.

import { ALIVE_MS, debuggeeFor, dropDebuggee } from "../driver/debuggee.ts";
import { dismissDialog } from "../driver/dialogs.ts";
import { forgetFiles } from "../driver/downloads.ts";
import { replacedBy } from "../driver/trouble.ts";
import { ignore } from "../failure.ts";
import { withdraw } from "../sites/questions.ts";
import { dropRefs } from "../state/refs.ts";
import { type Member, type Session, labelOf, ownerOf, saveSessions, sessions } from "../state/sessions.ts";
import { Turns, within } from "../waiting.ts";

const COLOURS = ["blue", "green", "purple", "orange", "cyan", "pink", "yellow", "red"] as const;
export const membershipTurns = new Turns();

/** Gives a session a tab that exists already, taking it from any other. */
export function adoptTab(session: Session, tabId: number, disposable: boolean) {
  return membershipTurns.take(async () => {
    if (sessions.get(session.id) !== session || session.stopped) return;
    await leave(tabId);
    await join(session, tabId, disposable);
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
    if (owner?.member.grouped && tab?.groupId !== owner.session.groupId) await leave(tabId);
  });
}

/**
 * Closes the tabs that the session opened and the person never looked at, and hands back the rest.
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
    if (member.disposable) await closeTab(member.tabId).catch(ignore);
    await chrome.tabs.ungroup(member.tabId).catch(ignore);
    await handBack(member);
  });
  await Promise.all(leaving);
}

/** Closes a tab. The debugger is attached first, to answer "Leave site?" before the person sees it.
 * @param send Makes the closing itself, which for a call goes through the gate. */
export async function closeTab(tabId: number, send = (remove: () => Promise<void>) => remove()) {
  const { windowId } = await chrome.tabs.get(tabId);
  // Closing the last tab would quit the browser, and with it the host.
  if ((await chrome.tabs.query({})).length === 1) await chrome.tabs.create({ windowId, url: "about:blank" });
  const tab = debuggeeFor(tabId);
  await dismissDialog(tab);
  if (!(await within(ALIVE_MS, tab.ping()).catch(ignore))) await tab.detach();
  await send(() => {
    tab.mayLeave = true;
    return chrome.tabs.remove(tabId);
  });
}

export async function groupOf({ groupId }: Session) {
  return groupId === null ? undefined : chrome.tabGroups.get(groupId).catch(ignore);
}

export async function join(session: Session, tabId: number, disposable: boolean) {
  // To save memory, the browser would unload an idle tab, and with it a half-filled form.
  await chrome.tabs.update(tabId, { autoDiscardable: false });
  const { windowId, pinned, index } = await chrome.tabs.get(tabId);
  // Joining a group unpins a tab.
  const member = { tabId, disposable, grouped: false, pinnedAt: pinned ? index : undefined };
  session.tabs.push(member);
  try {
    if ((await chrome.windows.get(windowId)).type !== "normal") return;
    const group = await groupOf(session);
    session.groupId = await chrome.tabs.group(
      group ? { tabIds: tabId, groupId: group.id } : { tabIds: tabId, createProperties: { windowId } },
    );
    member.grouped = true;
    const color = COLOURS[[...sessions.keys()].indexOf(session.id) % COLOURS.length];
    if (!group) await chrome.tabGroups.update(session.groupId, { title: labelOf(session.id), color });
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
