// `tabs_close_mcp`: closes one of the session's tabs.

import { commitToBrowser } from "../action/gate.ts";
import { type Block, text } from "../result.ts";
import type { Call } from "../state/call.ts";
import { closeTab, releaseTab } from "../tabs/membership.ts";
import { memberOf } from "../tabs/page.ts";

export async function tabsClose(call: Call, { tabId }: ToolArguments["tabs_close_mcp"]): Promise<Block[]> {
  memberOf(call, tabId);
  await call.race(closeTab(tabId, (remove) => commitToBrowser(call, "tab", remove)));
  await call.race(releaseTab(tabId));
  return [text(`Closed tab ${tabId}.`)];
}
