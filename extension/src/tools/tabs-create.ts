// `tabs_create_mcp`: opens a blank tab for the session.

import { openTab } from "../action/open.ts";
import type { Block } from "../result.ts";
import type { Call } from "../state/call.ts";
import { listTabs } from "./tabs-context.ts";

export async function tabsCreate(call: Call): Promise<Block[]> {
  const tabId = await openTab(call);
  return [await listTabs(call, { tabId })];
}
