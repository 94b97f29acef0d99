// Where a session stands with each site, as plain data. The worker and the pages' safeguards judge by the same function.
//
// A site is a host name with its port, if it has one. A yes covers that site alone. If it names `https://`, it does not
// cover `http`, where anyone on the network can pose as the site. With `http://` or no scheme it covers both.
// A refusal covers the host name with every scheme and port, and its subdomains, and beats a yes.

import { hostnameOf, originOf, placeOf, withoutScheme } from "./places.ts";

export interface Standings {
  allowed: string[];
  refused: string[];
  allowsUnlisted: boolean;
}

/** Whether a yes for `granted` holds for `origin`. */
export function covers(granted: string, origin: string) {
  return granted.startsWith("https://") ? granted === origin : withoutScheme(granted) === withoutScheme(origin);
}

/** Whether `site` is on the host name of `outer`, or on a subdomain of it. */
export function isUnder(site: string, outer: string) {
  return `.${hostnameOf(site)}`.endsWith(`.${hostnameOf(outer)}`);
}

export function standingOf({ allowed, refused, allowsUnlisted }: Standings, url: string) {
  const origin = originOf(url);
  if (origin === undefined) return placeOf(url).kind === "blank" ? "allowed" : "refused";
  if (refused.some((site) => isUnder(origin, site))) return "refused";
  return allowsUnlisted || allowed.some((site) => covers(site, origin)) ? "allowed" : "undecided";
}
