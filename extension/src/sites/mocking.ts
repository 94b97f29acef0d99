// Where a mock may answer. A mocked page or script runs as its site, with that site's cookies and storage, so a mock
// would otherwise be a way round the person's list.

import { answerHeldRequests } from "../driver/interception.ts";
import { allowsAll, verdict } from "./permission.ts";

export function serveMocks() {
  answerHeldRequests((session, url, sources) => allowsAll(session, sources) && verdict(session, url) !== "refused");
}
