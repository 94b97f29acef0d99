// `tabs_context_mcp`: lists a session's tabs.

import { openTab } from "../action/open.ts";
import { ignore } from "../failure.ts";
import { type Block, text } from "../result.ts";
import { describeTab } from "../sites/describe.ts";
import type { Call } from "../state/call.ts";
import { takeShownTab } from "../tabs/showing.ts";

const NO_TABS =
  "This session has no tabs. Open one with tabs_create_mcp. For a page that the person has open, ask them to right-click " +
  'it and choose "Show this page to an agent" under tabrelay, then call this again.';

export async function tabsContext(call: Call, args: ToolArguments["tabs_context_mcp"]): Promise<Block[]> {
  const shown = await call.race(takeShownTab(call.session));
  if (args.createIfEmpty) await openTab(call, { onlyIfEmpty: true });
  const list = await listTabs(call);
  const note = shown ?? (call.session.tabs.length ? undefined : NO_TABS);
  return note ? [list, text(note)] : [list];
}

/** @param first Fields to put before the list. */
export async function listTabs(call: Call, first?: object) {
  const { session } = call;
  const tabs = await call.race(Promise.all(session.tabs.map(({ tabId }) => chrome.tabs.get(tabId).catch(ignore))));
  const isHanded = (id?: number) => session.tabs.find(({ tabId }) => tabId === id)?.handed;
  const availableTabs = tabs.flatMap((tab) =>
    tab ? [{ tabId: tab.id, ...describeTab(session, tab), handed: isHanded(tab.id) }] : [],
  );
  return text(
    JSON.stringify({ ...first, availableTabs, tabGroupId: (availableTabs.length && session.groupId) || undefined }),
  );
}
