// Which source map each of a tab's scripts names. Only the browser's script debugger knows, and that slows a page
// down, so it is on just long enough to list them.

import { ignore } from "../failure.ts";
import { within } from "../waiting.ts";
import type { Target } from "./commands.ts";
import type { Driver } from "./driver.ts";
import { hearing } from "./listening.ts";

export interface MappedScript {
  url: string;
  mapUrl: string | undefined;
  /** Where it lies in its file, which for an inline script is a document. Counted from 0. */
  startLine: number;
  startColumn: number;
  endLine: number;
  /** Differs between two scripts that were loaded from one address and are not the same. */
  hash: string;
}

/** A busy worker must not hold up a reading of the console. */
const LIST_MS = 2000;

/** The scripts with these addresses that one of the tab's processes or workers has now. */
export function scriptsIn(page: Driver, target: Target, urls: Set<string>): Promise<MappedScript[]> {
  const { tab, call } = page;
  return hearing(page, { target }, "Debugger.scriptParsed", async (parsed) => {
    // Sent together, so that no `debugger` statement of the page can stop it in between.
    const listing = Promise.all([
      tab.send("Debugger.enable", {}, target),
      tab.send("Debugger.disable", undefined, target),
    ]);
    await call.race(within(call.atMost(LIST_MS), listing.catch(ignore)));
    return parsed
      .filter(({ url }) => urls.has(url))
      .map((script) => ({ ...script, mapUrl: script.sourceMapURL || undefined }));
  });
}
