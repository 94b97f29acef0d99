// A tab's list of pages, and its loading.

import type { Protocol } from "devtools-protocol";
import type { Driver } from "./driver.ts";

export type HistoryEntry = Protocol.Page.NavigationEntry;

export function historyOf(page: Driver) {
  return page.send("Page.getNavigationHistory");
}

export function stopLoading(page: Driver) {
  return page.send("Page.stopLoading");
}
