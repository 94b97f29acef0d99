// The bodies of a tab's requests and responses, as far as the page has kept them.

import { ignore } from "../failure.ts";
import type { Driver } from "./driver.ts";
import type { Exchange } from "./requests.ts";

export type Body = { body: string; base64Encoded: boolean };

export async function sentBodyOf(page: Driver, request: Exchange): Promise<Body | undefined> {
  if (request.sentBody !== undefined) return { body: request.sentBody, base64Encoded: false };
  const kept = await page.send("Network.getRequestPostData", { requestId: request.id }, request).catch(ignore);
  // The lowest Chrome gives every body as text, and later ones say when they do not.
  return kept && { body: kept.postData, base64Encoded: "base64Encoded" in kept && kept.base64Encoded === true };
}

export async function receivedBodyOf(page: Driver, request: Exchange): Promise<Body | undefined> {
  return request.keptBody ?? page.send("Network.getResponseBody", { requestId: request.id }, request).catch(ignore);
}
