// `tabs_close_mcp`: closes one of the session's tabs.

import { commitToBrowser } from "../action/gate.ts";
import { requireMayDo } from "../action/limits.ts";
import { knownDebuggee } from "../driver/debuggees.ts";
import { Failure } from "../failure.ts";
import { type Block, text } from "../result.ts";
import type { Call } from "../state/call.ts";
import { type Closing, TOO_BUSY, closeTab } from "../tabs/closing.ts";
import { releaseTab } from "../tabs/membership.ts";
import { memberOf } from "../tabs/page.ts";
import { needed } from "./args.ts";

export async function tabsClose(call: Call, args: ToolArguments["tabs_close_mcp"]): Promise<Block[]> {
  const [tabId, force] = [needed(args, "tabId"), args.force ?? false];
  const member = memberOf(call, tabId);
  if (force) requireMayDo(call, "force");
  if (member.handed && !force)
    throw new Failure(
      "The person handed this tab over, so it is theirs. Leave it open, or pass force: true if they want it closed.",
    );
  const send = (remove: () => Promise<Closing>) => commitToBrowser(call, "tab", remove, (end) => end !== "closed");
  const end = await call.race(closeTab(member, { force, send }));
  if (end === "busy") throw new Failure(`${TOO_BUSY} Wait and try again, or pass force: true to discard them.`);
  if (end === "unsaved") {
    knownDebuggee(tabId)?.notes.pop();
    throw new Failure(
      'The page asked "Leave site?", as it has unsaved changes. Save them, or pass force: true to discard them.',
    );
  }
  await call.race(releaseTab(tabId));
  return [text(`Closed tab ${tabId}.`)];
}
