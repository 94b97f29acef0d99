// The debugger has let go, so the page is the person's to use.

import { giveBackForeignFrames } from "../foreign-frames.ts";
import { LET_GO_EVENT } from "../own-world/events.ts";

dispatchEvent(new Event(LET_GO_EVENT));
giveBackForeignFrames();
