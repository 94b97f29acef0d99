// Decides whether a session may use a URL, and asks the person where nothing is decided yet.

import { Failure } from "../failure.ts";
import { originOf, placeOf } from "../places.ts";
import { standingOf } from "../standings.ts";
import type { Call } from "../state/call.ts";
import type { Session } from "../state/sessions.ts";
import { standingsOf } from "../state/standings.ts";
import { changed } from "../state/store.ts";
import { askAboutSite, isOpen } from "./questions.ts";

export function verdict(session: Session, url: string) {
  return standingOf(standingsOf(session), url);
}

export function allowsAll(session: Session, urls: string[]) {
  return urls.every((url) => verdict(session, url) === "allowed");
}

/** All that an agent is told of a URL that it may not use. */
export function nameOf(url: string) {
  const place = placeOf(url);
  return place.kind === "site" ? place.site : "a browser, file or extension page";
}

/**
 * Asks about each undecided site among `urls`, and waits for the answers. The questions outlive the call,
 * so that a retry joins them. Gives whether there were any.
 * @param insideUrl The page that holds them as frames.
 */
export async function decide(call: Call, urls: string[], insideUrl?: string) {
  const undecided = () => [
    ...new Set(urls.filter((url) => verdict(call.session, url) === "undecided").flatMap((url) => originOf(url) ?? [])),
  ];
  const sites = undecided();
  if (!sites.length) return false;
  call.check();
  const inside = insideUrl !== undefined && placeOf(insideUrl).kind === "site" ? nameOf(insideUrl) : undefined;
  const questions = sites.map((site) => askAboutSite(call.session.id, site, inside));
  call.progress("waiting for approval");
  call.holdup =
    `Still waiting for approval: the person has been asked in the browser about ${sites.join(", ")} ` +
    "and has not answered. Call again to keep waiting; they will not be asked twice.";
  await call.until(changed, () => !undecided().length || !questions.some(isOpen));
  call.holdup = undefined;
  if (undecided().length) {
    throw new Failure(
      `The person closed the question about ${undecided().join(", ")} without an answer. Ask them before trying again.`,
    );
  }
  return true;
}

/** Returns only if the session may use `url`. Gives whether the person had to be asked. */
export async function permit(call: Call, url: string) {
  call.address ??= url;
  const asked = await decide(call, [url]);
  if (verdict(call.session, url) === "allowed") return asked;
  throw new Failure(
    placeOf(url).kind === "closed"
      ? "Browser pages, local files and extension pages are always refused to agents. Navigate to an http or https address."
      : `The person has refused ${nameOf(url)} to agents. Use another site, or ask them to change that in the tabrelay popup.`,
  );
}
