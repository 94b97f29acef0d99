// Tells a tab's pages to stop what agents' scripts have under way there. `stoppable.ts` has made them listen.

import { ignore } from "../failure.ts";
import { STOP_EVENT } from "../page/own-world/events.ts";
import { changed } from "../state/store.ts";
import { within } from "../waiting.ts";
import { inEveryFrame } from "./content.ts";
import type { Debuggee } from "./debuggee.ts";

/** A page that does not hear of a stop in this time is kept busy by the script. */
const BUSY_MS = 300;

export class ScriptStop {
  /** The addresses at which agents' scripts may have left work under way. */
  readonly sources = new Set<string>();
  #holdouts = 0;
  #told: Promise<unknown> | undefined;

  constructor(readonly tab: Debuggee) {}

  /**
   * Whether a script that was to stop still keeps the page busy. The browser lets no extension end running code, so the
   * tab's requests are blocked meanwhile.
   */
  get isHoldingOut() {
    return this.#holdouts > 0;
  }

  /**
   * Resolves once this stop and the earlier ones have reached the page, which the debugger has to stay for.
   * @param running The end of a script that has not ended yet.
   */
  stop(running?: Promise<void>) {
    this.sources.clear();
    return (this.#told = Promise.all([this.#told, this.#tell(running)]).then(ignore));
  }

  async #tell(running: Promise<void> | undefined) {
    // A blank page takes no content script, and an idle tab has no debugger.
    const inFrames = inEveryFrame(this.tab.tabId, "stop");
    const heard = this.tab
      .send("Runtime.evaluate", { expression: `dispatchEvent(new Event("${STOP_EVENT}"))` })
      .catch(ignore);
    if (!(await within(BUSY_MS, heard)) && running) {
      this.#count(1);
      // The browser ends a script whose time is up.
      await Promise.race([heard, running]);
      this.#count(-1);
    }
    await inFrames;
  }

  #count(change: number) {
    this.#holdouts += change;
    changed.raise();
  }
}
