// Decides whose a download is. The browser does not say which tab began one, so each is matched by its URL
// with what a tab did just before.
//
// The debugger's word that a download begins is certain. Without the debugger, the only sign is a
// navigation that ended with no page. If a tab of the person's gave that sign too, the download is nobody's.

const LIFE_MS = 5000;
/** The browser shortens the `data:` URLs of downloads. */
const COMPARED_CHARS = 1000;

export class Claims<Owner> {
  #open: { url: string; tabId: number; owner: Owner | undefined; certain: boolean; at: number }[] = [];

  /** @param claim With no owner, the person's. */
  add(claim: { url: string; tabId: number; owner: Owner | undefined; certain: boolean }, now: number) {
    const url = comparable(claim.url);
    const sign = this.#open.find(
      (one) => claim.certain && !one.certain && one.tabId === claim.tabId && one.url === url,
    );
    this.#open = this.#open.filter((one) => one !== sign && now - one.at < LIFE_MS);
    this.#open.push({ ...claim, url, at: now });
  }

  /** The owner of a download that has just begun. */
  match(url: string, now: number) {
    const rivals = this.#open.filter((one) => one.url === comparable(url) && now - one.at < LIFE_MS);
    const certain = rivals.find((one) => one.certain);
    const contested = !certain && rivals.some(({ owner }) => owner === undefined);
    const spent = contested ? rivals : [certain ?? rivals[0]];
    this.#open = this.#open.filter((one) => !spent.includes(one));
    return contested ? undefined : spent[0]?.owner;
  }
}

function comparable(url: string) {
  return url.slice(0, url.startsWith("data:") ? COMPARED_CHARS : undefined).replace(/#.*/s, "");
}
