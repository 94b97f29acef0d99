// The service worker. Chrome may stop it at any time and wakes it only for listeners added in its first
// turn, so every module adds its listeners at once, and they wait for the stored state to load.

import { holdLoads } from "./action/held-loads.ts";
import { releaseLeftovers } from "./driver/debuggees.ts";
import { loadSources } from "./driver/sources.ts";
import { keepConnected } from "./host/connect.ts";
import { keepLogging } from "./host/log.ts";
import { dropLostTabs, takeOver } from "./host/upgrade.ts";
import { keepBlocking } from "./sites/blocker.ts";
import { serveMocks } from "./sites/mocking.ts";
import { restoreQuestions } from "./sites/questions.ts";
import { restoreSecrets } from "./state/learned-secrets.ts";
import { restoreSessions } from "./state/sessions.ts";
import { restoreSettings } from "./state/settings.ts";
import { dissolveDeadGroups } from "./tabs/dead-groups.ts";
import { restoreShown } from "./tabs/showing.ts";
import { followTyping } from "./tabs/following.ts";
import { stopScriptsWhenUnwanted } from "./tabs/stopping.ts";
import { watchTabs } from "./tabs/watch.ts";
import { announcedTools, loadTools } from "./tools/index.ts";
import { serveUi } from "./ui/backend.ts";

const ready = takeOver().then(() =>
  Promise.all([
    restoreSettings(),
    restoreSessions().then(restoreSecrets),
    restoreQuestions(),
    restoreShown(),
    releaseLeftovers(),
    loadTools(),
    loadSources(),
  ]),
);

watchTabs(ready);
dissolveDeadGroups(ready);
stopScriptsWhenUnwanted();
followTyping(ready);
keepBlocking(ready);
holdLoads(ready);
serveMocks();
keepLogging(ready);
serveUi(ready);
keepConnected(ready.then(dropLostTabs), announcedTools);
