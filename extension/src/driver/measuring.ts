// Sets a tab up for one measured load, and puts it back afterwards.

import { ignore } from "../failure.ts";
import { WORLD } from "./set-up.ts";
import type { Driver } from "./driver.ts";
import { hearing } from "./listening.ts";
import { callOf } from "./sources.ts";

/**
 * Runs `load` with the cache off and with each new document recording its timings.
 * @returns The bytes that crossed the network for each request that finished, by the debugger's id.
 */
export async function measuring(page: Driver, load: () => Promise<void>) {
  const { tab } = page;
  const script = { source: callOf("debug/timings"), worldName: WORLD };
  const { identifier } = await page.send("Page.addScriptToEvaluateOnNewDocument", script);
  const { emulator } = tab;
  emulator.isCold = true;
  try {
    await page.attach();
    return await hearing(page, "everywhere", "Network.loadingFinished", async (finished) => {
      await load();
      return new Map(finished.map(({ requestId, encodedDataLength }) => [requestId, encodedDataLength]));
    });
  } finally {
    emulator.isCold = false;
    // Both have ended already if the debugger's hold has.
    if (emulator === tab.emulator) {
      emulator.apply().catch(ignore);
      tab.send("Page.removeScriptToEvaluateOnNewDocument", { identifier }).catch(ignore);
    }
  }
}
