// One request in full, for `read_network_requests`. Secrets are masked before the text is cut into pieces.

import { fromBase64 } from "../bytes.ts";
import { receivedBodyOf, sentBodyOf } from "../driver/bodies.ts";
import { type Exchange, isComplete } from "../driver/requests.ts";
import { Failure } from "../failure.ts";
import { clip } from "../result.ts";
import { permit } from "../sites/permission.ts";
import type { Page } from "../tabs/page.ts";

/** Masking runs in the worker, which every session shares. */
const LONGEST_BODY = 1_000_000;
/** The browser takes in a body that the page does not read, but only a moment after its headers. */
const BODY_MS = 1000;
const NOT_KEPT =
  "(not kept: it was too large, the page has been left or did not read it, or the tab was idle; repeat the request to see it)";

export function requestLine({ tab }: Page, { name, method, url, status, type, end, isMocked }: Exchange) {
  return `[${name}] ${method} ${tab.masker.request(url)} ${status || (end ? "unrecorded" : "pending")} (${type}${isMocked ? ", mocked" : ""})`;
}

export async function describeRequest(page: Page, entry: Exchange | undefined) {
  if (!entry) throw new Failure("The tab has no request of that name. Call read_network_requests for its list.");
  // The list names any site that the page calls on, but what that site said is its own to allow.
  await permit(page.call, entry.url);
  if (entry.status) await page.call.until(page.tab.changed, () => isComplete(entry), BODY_MS);
  const [sent, received] = await Promise.all([sentBody(page, entry), receivedBody(page, entry)]);
  const receivedHeaders = entry.wire.received?.headers ?? entry.receivedHeaders;
  const parts = [
    requestLine(page, entry) +
      (entry.problem && !entry.status.includes(entry.problem) ? `\nIt ended with ${entry.problem}.` : ""),
    entry.isFromServiceWorker &&
      "The site's service worker answered it. What that sent to a server, with any cookies, is not shown.",
    `Request headers:\n${headerLines(page, entry.wire.sent?.headers ?? entry.sentHeaders)}`,
    sent && `Request body:\n${sent}`,
    receivedHeaders && `Response headers:\n${headerLines(page, receivedHeaders)}`,
    `Response body:\n${received}`,
  ];
  return parts.filter(Boolean).join("\n\n");
}

function headerLines({ tab }: Page, headers: Record<string, string>) {
  const lines = Object.entries(headers).flatMap(([name, values]) =>
    values.split("\n").map((value) => `${name}: ${tab.masker.header(name, value)}`),
  );
  return lines.join("\n") || "(none)";
}

async function sentBody(page: Page, entry: Exchange) {
  if (!entry.hasSentBody) return undefined;
  const kept = await sentBodyOf(page, entry);
  return kept ? shown(page, kept.body, kept.base64Encoded) : NOT_KEPT;
}

async function receivedBody(page: Page, entry: Exchange) {
  const { end, status } = entry;
  // The hops of a redirect share an id, under which the debugger gives the body of the last.
  if (end === "redirected") return "(none: it was redirected)";
  const kept = await receivedBodyOf(page, entry);
  if (kept && (kept.body || end === "finished")) return shown(page, kept.body, kept.base64Encoded);
  if (!end) return status ? "(not there yet: it is still arriving, or the page has not read it)" : "(no answer yet)";
  return end === "failed" ? "(none: the request failed or was stopped)" : NOT_KEPT;
}

function shown({ tab }: Page, body: string, isBase64: boolean) {
  let content = body;
  if (isBase64) {
    const bytes = fromBase64(body);
    content = new TextDecoder().decode(bytes);
    if (/[\0\ufffd]/.test(content.slice(0, 4000))) return `(${bytes.length} bytes that are not text)`;
  }
  const rest = content.length > LONGEST_BODY ? `\n(and ${content.length - LONGEST_BODY} more characters)` : "";
  return tab.masker.body(clip(content, LONGEST_BODY, "")) + rest || "(empty)";
}
