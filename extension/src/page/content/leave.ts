// The tab has left its session.

import { LEAVE_EVENT } from "../own-world/events.ts";

dispatchEvent(new Event(LEAVE_EVENT));
