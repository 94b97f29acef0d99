// What a session is told about a tab.

import { placeOf } from "../places.ts";
import { clip } from "../result.ts";
import { maskerOf } from "../secrets.ts";
import type { Session } from "../state/sessions.ts";
import { nameOf, verdict } from "./permission.ts";

/** A tab's title and URL, as far as the session may know them. */
export function describeTab(session: Session, { title = "", url = "" }: { title?: string; url?: string }) {
  const standing = verdict(session, url);
  if (standing !== "allowed") {
    return {
      title: `(hidden: ${nameOf(url)} is ${standing === "refused" ? "refused to agents" : "not approved yet"})`,
      url: "",
    };
  }
  const masker = maskerOf(session);
  // Any site can write into a blank tab that it opened, so its title cannot be traced.
  return placeOf(url).kind === "blank"
    ? { title: "", url: "about:blank" }
    : { title: clip(masker.address(title), 300).toWellFormed(), url: clip(masker.address(url), 2000) };
}

/** For the person: the site that would get what goes into a frame, which need not be the tab's. */
export function siteOfFrame(sources: string[]) {
  const url = sources.find((source) => placeOf(source).kind === "site");
  return url === undefined ? "a blank page" : nameOf(url);
}
