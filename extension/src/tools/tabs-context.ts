// `tabs_context_mcp`: lists a session's tabs.

import { openTab } from "../action/open.ts";
import { ignore } from "../failure.ts";
import { type Block, text } from "../result.ts";
import { describeTab } from "../sites/describe.ts";
import type { Call } from "../state/call.ts";

export async function tabsContext(call: Call, args: ToolArguments["tabs_context_mcp"]): Promise<Block[]> {
  if (args.createIfEmpty) await openTab(call, { onlyIfEmpty: true });
  const list = await listTabs(call);
  return call.session.tabs.length ? [list] : [list, text("This session has no tabs. Open one with tabs_create_mcp.")];
}

/** @param first Fields to put before the list. */
export async function listTabs(call: Call, first?: object) {
  const { session } = call;
  const tabs = await call.race(Promise.all(session.tabs.map(({ tabId }) => chrome.tabs.get(tabId).catch(ignore))));
  const availableTabs = tabs.flatMap((tab) => (tab ? [{ tabId: tab.id, ...describeTab(session, tab) }] : []));
  return text(
    JSON.stringify({ ...first, availableTabs, tabGroupId: (availableTabs.length && session.groupId) || undefined }),
  );
}
