// The person has stopped the agent, whose scripts may still be running although the debugger has let go.

import { STOP_EVENT } from "../own-world/events.ts";

dispatchEvent(new Event(STOP_EVENT));
