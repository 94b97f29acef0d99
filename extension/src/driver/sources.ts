// The code that runs inside pages. The build bundles each entry into one function, which this loads as text.

interface Entries {
  index: typeof import("../page/index.ts").default;
  "debug/timings": typeof import("../page/debug/timings.ts").default;
  early: typeof import("../page/early.ts").default;
  "go-on": typeof import("../page/go-on.ts").default;
  safeguards: typeof import("../page/safeguards.ts").default;
  "own-world/announce": typeof import("../page/own-world/announce.ts").default;
  "own-world/causes": typeof import("../page/own-world/causes.ts").default;
  "own-world/files": typeof import("../page/own-world/files.ts").default;
  "own-world/follow": typeof import("../page/own-world/follow.ts").default;
  "own-world/hand-over": typeof import("../page/own-world/hand-over.ts").default;
  "own-world/place": typeof import("../page/own-world/place.ts").default;
  "own-world/prompts": typeof import("../page/own-world/prompts.ts").default;
  "own-world/stoppable": typeof import("../page/own-world/stoppable.ts").default;
  "own-world/value": typeof import("../page/own-world/value.ts").default;
  "own-world/windows": typeof import("../page/own-world/windows.ts").default;
}

/** The build fills this in with the files of `src/page` that have a default export. */
declare const PAGE_ENTRIES: (keyof Entries)[];

const sources = new Map<keyof Entries, string>();

export async function loadSources() {
  const load = async (entry: keyof Entries) =>
    sources.set(entry, await (await fetch(chrome.runtime.getURL(`page/${entry}.js`))).text());
  await Promise.all(PAGE_ENTRIES.map(load));
}

/** An entry's function. */
export function sourceOf(entry: keyof Entries) {
  return sources.get(entry) ?? "";
}

/** An expression that calls an entry's function. */
export function callOf<E extends keyof Entries>(entry: E, ...args: Parameters<Entries[E]>) {
  return `${sourceOf(entry)}(...${JSON.stringify(args)})`;
}
