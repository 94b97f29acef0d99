// What a URL counts as, and what the person's list says about it. Plain functions of their arguments.
//
// A site is a host name with its port, if it has one. `always` covers that site alone. `never` covers the
// host name on every port, with its subdomains, and beats `always`.

import { hostnameOf, placeOf } from "../places.ts";

export type Entry = { site: string; rule: "always" | "never" };

export function ruleFor(list: Entry[], site: string) {
  const name = `.${hostnameOf(site)}`;
  if (list.some((entry) => entry.rule === "never" && name.endsWith(`.${hostnameOf(entry.site)}`))) return "never";
  return list.find((entry) => entry.site === site)?.rule;
}

/** Completes an address as people type it: without a scheme it means https, or http on the browser's own machine. */
export function completeUrl(typed: string) {
  const address = typed.trim();
  const hasScheme = /^[a-z][a-z0-9+.-]*:(?!\d+([/?#]|$))/i.test(address);
  const isBare =
    !hasScheme || /^(?!mailto:|javascript:|view-source:|blob:|data:)[\w.-]+:[^\s/@]+@[^\s@]+$/i.test(address);
  const url = isBare ? `${isLoopback(address) ? "http" : "https"}://${address}` : address;
  // Chrome would escape a space in a host name, and look the result up.
  return URL.canParse(url) && !new URL(url).hostname.includes("%") ? new URL(url).href : undefined;
}

/** @param address With no scheme. */
function isLoopback(address: string) {
  if (!URL.canParse(`https://${address}`)) return false;
  const { hostname, port } = new URL(`http://${address}`);
  return port !== "443" && /^((.+\.)?localhost\.?|127(\.\d+){3}|0\.0\.0\.0|\[::1?\])$/.test(hostname);
}

/** The site that the person means by an address that they typed. */
export function siteFromText(typed: string) {
  const url = completeUrl(typed.trim().replace(/^\*\./, ""));
  const place = url === undefined ? undefined : placeOf(url);
  return place?.kind === "site" && /^[\w.:[\]-]+$/.test(place.site) ? place.site : undefined;
}
