// A load that the debugger starts is the person's own to a site: it gets their strictest cookies, and is not told which
// page led to it. So a tab that is opened for a page's link or form first shows a stand-in for that page. It has the
// page's origin and policies, comes from no server, and makes the load, which the browser then treats as the page's.

import type { Protocol } from "devtools-protocol";
import { toBase64 } from "../bytes.ts";
import { ignore } from "../failure.ts";
import type { Load } from "../page/own-world/follow.ts";
import type { Call } from "../state/call.ts";
import { inEveryFrame } from "./content.ts";
import type { Debuggee } from "./debuggee.ts";
import type { Frame } from "./frames.ts";
import { hearing } from "./listening.ts";
import { callOf } from "./sources.ts";

export interface StandIn {
  url: string;
  headers: Protocol.Fetch.HeaderEntry[];
  body: string;
  /** Whether its request has been made, and so has got past the site's service worker. */
  isAsked?: boolean;
}

export const STAND_IN_PATH = "/.tabrelay-stand-in";
const POLICY_MS = 500;

/** Gives nothing where only the browser can tell whether, or how, the frame may open a tab. */
export async function standInFor(call: Call, tab: Debuggee, frame: Frame, load: Load): Promise<StandIn | undefined> {
  const origin = tab.frames.mainContext(frame.id)?.origin ?? "";
  const hasOrigin = /^https?:/.test(origin);
  const addresses = [...(hasOrigin ? [load.from] : []), ...tab.frames.sources(frame.id)];
  const from = addresses.find((url) => (hasOrigin ? URL.parse(url)?.origin === origin : /^https?:/.test(url)));
  const [directives, sandboxes, referrerPolicy] = await Promise.all([
    directivesOf(tab, frame),
    sandboxesAround(tab, frame),
    load.referrerPolicy || referrerPolicyOf(call, tab, frame),
  ]);
  const needed = ["allow-popups", "allow-popups-to-escape-sandbox", ...(load.form ? ["allow-forms"] : [])];
  const mayOpen = (sandbox: string) => needed.every((word) => sandbox.toLowerCase().split(/\s+/).includes(word));
  if (!from || ![...sandboxes, ...directives.filter((one) => /^sandbox\b/i.test(one))].every(mayOpen)) return undefined;

  const policies = directives.filter((one) => /^(form-action|upgrade-insecure-requests)\b/i.test(one));
  if (!hasOrigin) policies.push("sandbox allow-scripts allow-forms allow-downloads");
  // The load's text must not be able to end the script.
  const script = callOf("own-world/follow", { ...load, from }, "stand-in").replace(/<(?=[/!])/g, "\\u003c");
  const html = `<!doctype html><title>New tab</title><p>The page for this tab has not loaded.<script>${script}</script>`;
  return {
    url: new URL(STAND_IN_PATH, from).href,
    headers: [
      { name: "content-type", value: "text/html; charset=utf-8" },
      { name: "cache-control", value: "no-store" },
      { name: "referrer-policy", value: referrerPolicy },
      ...policies.map((value) => ({ name: "content-security-policy", value })),
    ],
    body: await toBase64(new Blob([html])),
  };
}

/** Answers the request for a tab's stand-in, and gives whether this was that. */
export function answerStandIn(tab: Debuggee, { requestId, request }: Protocol.Fetch.RequestPausedEvent) {
  const { standIn } = tab.emulator;
  if (!standIn || !request.url.endsWith(STAND_IN_PATH)) return false;
  const answer = async () => {
    // The browser may try https first, and comes back to http when that fails.
    if (request.url !== standIn.url)
      return tab.send("Fetch.failRequest", { requestId, errorReason: "ConnectionRefused" });
    standIn.isAsked = true;
    // The browser heeds this at once, but the page answers it only after the load.
    tab.emulator.apply().catch(ignore);
    const { headers: responseHeaders, body } = standIn;
    return tab.send("Fetch.fulfillRequest", { requestId, responseCode: 200, responseHeaders, body });
  };
  answer().catch(ignore);
  return true;
}

/** The directives of the content security policies that a frame is held to. */
async function directivesOf(tab: Debuggee, { id, target }: Frame) {
  const { status } = await tab.send("Network.getSecurityIsolationStatus", { frameId: id }, target);
  const enforced = status.csp?.filter(({ isEnforced }) => isEnforced) ?? [];
  return enforced.flatMap(({ effectiveDirectives }) => effectiveDirectives.trim().split(/\s*;\s*/));
}

/** The `sandbox` attributes of a frame's element, and of those of the frames around it. */
async function sandboxesAround(tab: Debuggee, { id, parentId }: Frame): Promise<string[]> {
  if (parentId === undefined) return [];
  const parent = tab.frames.get(parentId);
  if (!parent) return [""];
  const { backendNodeId } = await tab.send("DOM.getFrameOwner", { frameId: id }, parent.target);
  const { attributes = [] } = (await tab.send("DOM.describeNode", { backendNodeId }, parent.target)).node;
  const own = attributes.filter((_, nth) => nth % 2 === 1 && attributes[nth - 1] === "sandbox");
  return [...own, ...(await sandboxesAround(tab, parent))];
}

/** If the frame is being left, and does not tell, other sites learn nothing. */
function referrerPolicyOf(call: Call, tab: Debuggee, frame: Frame) {
  return hearing({ tab }, frame, "Network.requestWillBeSent", async (heard) => {
    const probe = () => heard.find(({ frameId, request }) => frameId === frame.id && request.url === "data:,");
    void inEveryFrame(tab.tabId, "referrer-policy");
    await call.until(tab.changed, () => probe() !== undefined, POLICY_MS);
    return probe()?.request.referrerPolicy ?? "same-origin";
  });
}
