// The worker's side of the popup and the question window: it sends them what to show, and carries out what
// the person chooses. Only the extension's own pages can connect, and no tool can open or touch them.

import { Failure, ignore, messageOf } from "../failure.ts";
import { readLog } from "../host/log.ts";
import { placeOf } from "../places.ts";
import { answer, questions } from "../sites/questions.ts";
import { type Rule, siteFromText } from "../sites/rules.ts";
import { histories, record, recorded } from "../state/history.ts";
import { labelOf, letBack, ownerOf, saveSessions, sessions } from "../state/sessions.ts";
import { changeSettings, host, listSite, settings } from "../state/settings.ts";
import { changed } from "../state/store.ts";
import { endSession } from "../tabs/membership.ts";
import { handOver, showToAgents, shownTab } from "../tabs/showing.ts";
import { Turns } from "../waiting.ts";
import { drawAttention } from "./attention.ts";
import { followGestures, pauseAll, point } from "./gestures.ts";

export type View = Awaited<ReturnType<typeof view>>;

export type Commands = typeof COMMANDS;

const COMMANDS = {
  answer,
  pause: pauseAll,
  show: async () => showToAgents(await tabToGive()),
  point: async () => point(await tabToGive()),
  takeBackShown: () => showToAgents(),
  rename: (name: string) =>
    changeSettings({ name: [...name.trim().replace(/\p{Cc}/gu, "")].slice(0, 60).join("") || null }),
  setIdle(seconds: number) {
    if (!(seconds >= 1 && seconds <= 3600)) throw new Failure("Enter from 1 to 3600 seconds.");
    return changeSettings({ idleSeconds: seconds });
  },
  listSite(typed: string, rule?: Rule) {
    const site = settings.sites.find((entry) => entry.site === typed)?.site ?? siteFromText(typed);
    if (!site) throw new Failure("Enter a site such as example.com or localhost:3000.");
    record(undefined, { action: "site list", address: site, control: rule ?? "removed", outcome: "by the person" });
    return listSite(site, rule);
  },
  end(id: string) {
    record(session(id), { action: "end the session", outcome: "by the person" });
    return endSession(session(id), { byPerson: true });
  },
  letBack: (id: string) => letBack(session(id)),
  handOver: async (id: string) => handOver(session(id), await tabToGive()),
  revokeOnce(id: string, site: string) {
    session(id).once = session(id).once.filter((granted) => granted !== site);
    return saveSessions();
  },
  async showTab(tabId: number) {
    const tab = await chrome.tabs.update(tabId, { active: true });
    if (tab) await chrome.windows.update(tab.windowId, { focused: true });
  },
};

export function serveUi(ready: Promise<unknown>) {
  const pages: Set<chrome.runtime.Port> = new Set();
  const turns = new Turns();
  const refresh = () =>
    void turns.take(async () => {
      await ready;
      if (!pages.size) return;
      const message = { view: await view() };
      for (const page of pages) page.postMessage(message);
    });

  chrome.runtime.onConnect.addListener((page) => {
    if (!page.sender?.url?.startsWith(chrome.runtime.getURL("ui/"))) return page.disconnect();
    pages.add(page);
    page.onDisconnect.addListener(() => pages.delete(page));
    page.onMessage.addListener(async ({ command, args }) => {
      try {
        await ready;
        await Reflect.get(COMMANDS, command)(...args);
      } catch (error) {
        if (pages.has(page)) page.postMessage({ problem: messageOf(error) });
      }
    });
    refresh();
  });
  chrome.runtime.onMessage.addListener((_, { url }, reply) => {
    if (!url?.startsWith(chrome.runtime.getURL("ui/log.html"))) return false;
    void ready.then(readLog).then(reply, (error) => reply({ problem: messageOf(error) }));
    return true;
  });
  chrome.tabs.onUpdated.addListener(refresh);
  chrome.tabs.onActivated.addListener(refresh);
  changed.listen(refresh);
  recorded.listen(refresh);
  drawAttention(ready);
  followGestures(ready);
}

function session(id: string) {
  const found = sessions.get(id);
  if (!found) throw new Failure("That session has ended.");
  return found;
}

async function currentTab() {
  const window = await chrome.windows.getLastFocused({ windowTypes: ["normal"], populate: true }).catch(ignore);
  return window?.tabs?.find(({ active }) => active);
}

async function tabToGive() {
  const tab = await currentTab();
  if (tab && placeOf(tab.url ?? "").kind !== "closed") return tab;
  throw new Failure("Browser pages, files and extension pages cannot be handed to an agent.");
}

async function view() {
  const tabs = new Map((await chrome.tabs.query({})).map((tab) => [tab.id, tab]));
  const currentOwner = ownerOf((await currentTab())?.id ?? -1)?.session;
  const siteOf = (tabId: number) => {
    const tab = tabs.get(tabId);
    const place = placeOf(tab?.pendingUrl ?? tab?.url ?? "");
    return place.kind === "site" ? place.site : "";
  };
  return {
    host,
    settings,
    shown: tabs.get(shownTab()?.tabId)?.title,
    questions: questions.map((question) => ({
      ...question,
      agent: labelOf(question.sessionId),
      machine: sessions.get(question.sessionId)?.machine,
      tabSite: question.request && siteOf(question.request.tabId),
    })),
    sessions: [...sessions.values()].map((each) => ({
      id: each.id,
      label: labelOf(each.id),
      path: each.path,
      machine: each.machine,
      once: each.once,
      history: histories.get(each) ?? [],
      stopped: each.stopped,
      hasCurrentTab: each === currentOwner,
      tabs: each.tabs.map(({ tabId, handed }) => ({
        tabId,
        isYours: handed,
        title: tabs.get(tabId)?.title ?? "",
        site: siteOf(tabId),
      })),
    })),
  };
}
