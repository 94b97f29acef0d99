// The first step of an action: from a ref to the element that it names.

import { PageElement } from "../driver/element.ts";
import { Failure, ignore } from "../failure.ts";
import { refsOf } from "../state/refs.ts";
import type { Page } from "../tabs/page.ts";

/** The element that a ref names, if it is still the thing that was read. */
export async function resolve(page: Page, ref: string) {
  const found = (await refsOf(page.tab.tabId)).lookUp(ref);
  const frame = page.frames.find(({ id }) => id === found?.frameId);
  if (found && frame) {
    await page.permitFrame(frame);
    const element = await PageElement.orReason(page, frame, "nodeOrMismatch", [found.token, found.key]).catch(ignore);
    if (element instanceof PageElement) return Object.assign(element, { ref, key: found.key });
    if (element) throw new Failure(element.replace(`ref_${found.token}_${found.key}`, ref));
  }
  page.check();
  throw new Failure(
    `${ref} is stale or unknown: its element is not on this page. Call read_page or find for current refs.`,
  );
}
