// An agent's script can outlive its call. It is stopped when the person pauses all agents, or takes its site back.
// The end of a call stops its script (`driver/evaluate.ts`), and so does a tab's leaving its session.

import { debuggeeFor } from "../driver/debuggees.ts";
import { ignore } from "../failure.ts";
import { allowsAll } from "../sites/permission.ts";
import { sessions } from "../state/sessions.ts";
import { settings } from "../state/settings.ts";
import { changed } from "../state/store.ts";

export function stopScriptsWhenUnwanted() {
  let wasPaused = false;
  changed.listen(() => {
    const pauses = settings.paused && !wasPaused;
    wasPaused = settings.paused;
    for (const session of sessions.values()) {
      for (const { tabId } of session.tabs) {
        const tab = debuggeeFor(tabId);
        if (pauses) void tab.pause().catch(ignore);
        else if (!allowsAll(session, [...tab.scripts.sources])) void tab.scripts.stop();
      }
    }
  });
}
