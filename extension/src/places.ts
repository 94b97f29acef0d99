// What a URL counts as: a site, a blank page, or a page that is closed to agents.

/** `blank` has no site of its own and is judged by the page that made it. `closed` is never open to agents. */
export type Place = { kind: "site"; site: string } | { kind: "blank" } | { kind: "closed" };

const EXTENSION_STORES = ["chromewebstore.google.com", "chrome.google.com", "microsoftedge.microsoft.com"];

export function placeOf(url: string): Place {
  if (/^(about:(blank|srcdoc)([?#]|$)|data:|blob:null\/|$)/.test(url)) return { kind: "blank" };
  const inner = url.replace(/^(blob|filesystem):/, "").replace(/^ws(s?):/, "http$1:");
  if (!/^https?:/.test(inner) || !URL.canParse(inner)) return { kind: "closed" };
  const { hostname, port } = new URL(inner);
  const name = hostname.replace(/\.+$/, "");
  if (EXTENSION_STORES.includes(name)) return { kind: "closed" };
  return { kind: "site", site: port ? `${name}:${port}` : name };
}

/** Whether this is the browser's PDF viewer. It shows only the PDF of the frame around it, and is judged by that. */
export function isPdfViewer(url: string) {
  return url.startsWith("chrome-extension://mhjfbmdgcfjbbpaeojofohoefgiehjai/");
}

/** URLs cut down to what decides their site, since a page can make the rest as long as it likes. */
export function originsOf(urls: string[]) {
  const cut = (url: string) => (url.startsWith("http") && URL.canParse(url) ? new URL(url).origin : url.slice(0, 300));
  return [...new Set(urls.map(cut))];
}

/** A URL's site with its scheme, such as `https://example.com`. That is what the person is asked about. */
export function originOf(url: string) {
  const place = placeOf(url);
  const scheme = /^(blob:|filesystem:)?(https|wss):/.test(url) ? "https" : "http";
  return place.kind === "site" ? `${scheme}://${place.site}` : undefined;
}

/** @param site With or without a scheme. */
export function withoutScheme(site: string) {
  return site.replace(/^https?:\/\//, "");
}

/** @param site With or without a scheme. */
export function hostnameOf(site: string) {
  return withoutScheme(site).replace(/:\d+$/, "");
}
