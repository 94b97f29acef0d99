// `mock_request`. Each call adds a mock to the tab or clears some, and a call that fails changes nothing.

import { commit } from "../action/gate.ts";
import { type Mock, endDelays, outcomeOf } from "../driver/mocks.ts";
import { Failure } from "../failure.ts";
import { type Block, clip, text } from "../result.ts";
import { permit, verdict } from "../sites/permission.ts";
import { saveSessions } from "../state/sessions.ts";
import type { Page } from "../tabs/page.ts";

type Arguments = ToolArguments["mock_request"];

/** Mocks are stored with their session, in a space of 10 MB that all sessions share. */
const MOST_MOCKS = 30;
const MOST_CHARS = 500_000;
const LONGEST_PATTERN = 500;
/** The browser would remember what these say, for the person's tabs too. */
const LASTING_HEADER =
  /^(set-cookie|set-login|clear-site-data|strict-transport-security|alt-svc|accept-ch|critical-ch|nel|report-to|service-worker-allowed)$/;

export async function mockRequest(page: Page, args: Arguments): Promise<Block[]> {
  const { call, member, tab } = page;
  const subject = args.urlPattern === undefined ? undefined : subjectOf(args.urlPattern);
  const effect = effectOf(args);
  if (args.clear ? effect : !subject || !effect)
    throw new Failure("Give urlPattern with status, body, headers, delay or fail; or else clear: true.");
  const earlier = member.mocks ?? [];
  const others = earlier.filter(({ method, url }) => subject && (method !== subject.method || url !== subject.url));
  if (args.clear && subject && others.length === earlier.length)
    throw new Failure(`No mock has that urlPattern. ${describe(earlier)}`);
  const mocks = subject && effect ? [...others, { ...subject, ...effect }] : others;
  if (mocks.length > MOST_MOCKS || JSON.stringify(mocks).length > MOST_CHARS)
    throw new Failure(
      `A tab holds ${MOST_MOCKS} mocks of ${MOST_CHARS} characters in all. Clear some, or shorten the body.`,
    );
  // A mock never answers for a refused site, so one that names such a site is refused at once.
  const named = effect && /^https?:\/\/[^/*]+\//.exec(subject?.url ?? "")?.[0];
  if (named && verdict(call.session, named) === "refused") await permit(call, named);

  await page.admit("top", { errorPage: true });
  await commit(page, "setting", async () => {
    member.mocks = mocks.length ? mocks : undefined;
    if (!mocks.length) await endDelays(tab);
    await page.attach();
  });
  await saveSessions();
  return [text(describe(mocks))];
}

function subjectOf(pattern: string) {
  const [, method, url = ""] = /^(?:([A-Za-z]+) +)?(.*)$/s.exec(pattern.trim()) ?? [];
  if (!url || url.length > LONGEST_PATTERN || /[^!-~]|#/.test(url))
    throw new Failure(
      'urlPattern must be part of a URL as read_network_requests lists it, such as "/api/orders" or "POST /api/*/items".',
    );
  return { method: method?.toUpperCase(), url };
}

function effectOf({ status, body, headers, delay, fail }: Arguments): Pick<Mock, "delayMs" | "reply"> | undefined {
  const replies = status !== undefined || body !== undefined || Object.keys(headers ?? {}).length > 0;
  const delayMs = Math.round((delay ?? 0) * 1000);
  if (fail && replies)
    throw new Failure("A request that fails has no reply. Give either fail, or status, body and headers.");
  if (fail) return { delayMs, reply: "failure" };
  if (!replies) return delayMs ? { delayMs } : undefined;
  if (status !== undefined && !Number.isInteger(status))
    throw new Failure("status must be a whole number, such as 500.");
  return { delayMs, reply: { status: status ?? 200, body: body ?? "", headers: checkedHeaders(headers ?? {}) } };
}

function checkedHeaders(given: object) {
  const entries = Object.entries(given).map(([name, value]: [string, unknown]) => {
    const quoted = JSON.stringify(clip(name, 60));
    if (!/^[\w!#$%&'*+.^`|~-]+$/.test(name) || typeof value === "object" || /[^\t -~]/.test(String(value)))
      throw new Failure(`The header ${quoted} must have a plain name, and one line of ASCII text as its value.`);
    if (LASTING_HEADER.test(name.toLowerCase()))
      throw new Failure(`A mock cannot send ${quoted}, as that would also change the person's own tabs. Leave it out.`);
    return [name.toLowerCase(), String(value)] as const;
  });
  return Object.fromEntries(entries);
}

function describe(mocks: Mock[]) {
  if (!mocks.length) return "The tab has no mocks.";
  const lines = mocks.map(
    (mock) => `${[mock.method, clip(mock.url, 150)].filter(Boolean).join(" ")}: ${outcomeOf(mock)}`,
  );
  return ["The tab's mocks, of which the last that matches answers:", ...lines].join("\n");
}
