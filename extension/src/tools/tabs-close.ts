// `tabs_close_mcp`: closes one of the session's tabs.

import { commitToBrowser } from "../action/gate.ts";
import { type Block, text } from "../result.ts";
import type { Call } from "../state/call.ts";
import { closeTab, releaseTab } from "../tabs/membership.ts";
import { memberOf } from "../tabs/page.ts";
import { needed } from "./args.ts";

export async function tabsClose(call: Call, args: ToolArguments["tabs_close_mcp"]): Promise<Block[]> {
  const tabId = needed(args, "tabId");
  memberOf(call, tabId);
  await call.race(closeTab(tabId, (remove) => commitToBrowser(call, "tab", remove)));
  await call.race(releaseTab(tabId));
  return [text(`Closed tab ${tabId}.`)];
}
