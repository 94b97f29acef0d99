// The entries of the person's list, and the addresses that people type. `standings.ts` says what an entry covers.

import { originOf, placeOf } from "../places.ts";
import { covers, isUnder } from "../standings.ts";

/** `ask` and `read` are yeses with limits on acting (`action/approval.ts`). */
export type Rule = "always" | "ask" | "read" | "never";

export type Entry = { site: string; rule: Rule };

export function ruleFor(list: Entry[], origin: string) {
  if (list.some((entry) => entry.rule === "never" && isUnder(origin, entry.site))) return "never";
  return (list.find(({ site }) => site === origin) ?? list.find(({ site }) => covers(site, origin)))?.rule;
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
export function isLoopback(address: string) {
  if (!URL.canParse(`https://${address}`)) return false;
  const { hostname, port } = new URL(`http://${address}`);
  return port !== "443" && /^((.+\.)?localhost\.?|127(\.\d+){3}|0\.0\.0\.0|\[::1?\])$/.test(hostname);
}

/** The site that the person means by an address that they typed. It has a scheme only if they typed one. */
export function siteFromText(typed: string) {
  const url = completeUrl(typed.trim().replace(/^\*\./, ""));
  if (url === undefined) return undefined;
  const place = placeOf(url);
  if (place.kind !== "site" || !/^[\w.:[\]-]+$/.test(place.site)) return undefined;
  return /^\s*https?:\/\//i.test(typed) ? originOf(url) : place.site;
}
