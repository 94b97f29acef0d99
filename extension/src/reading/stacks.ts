// Rewrites the places in stack traces as those in the source, where the script has a source map.

import type { Message } from "../driver/logs.ts";
import { type MappedScript, scriptsIn } from "../driver/script-maps.ts";
import type { Page } from "../tabs/page.ts";
import { SourceMaps } from "./source-maps.ts";

const PLACE = /(https?:\/\/[^\s()]{1,2000}(?:\([^\s()]{1,100}\)[^\s()]{0,500}){0,5}):(\d+):(\d+)(?=\)|$)/gm;

/** A message is rewritten once, while its script is still there, and then stays so. */
const rewritten = new WeakMap<Message, { from: string; to: string; frames: number }>();

/** A message's text, with its source's places if `mapStacks` has found them. */
export function sourceText(message: Message) {
  const known = rewritten.get(message);
  return known?.from === message.text ? known.to : message.text;
}

/**
 * Leaves out messages of earlier pages, as another script may have the same address by now.
 * @param options `frames`: how many places of each message are wanted. A library's map is large, so fewer is faster.
 */
export async function mapStacks(page: Page, messages: Message[], { frames = Infinity } = {}) {
  const maps = new SourceMaps(page);
  const isDone = (one: Message) => rewritten.get(one)?.from === one.text && (rewritten.get(one)?.frames ?? 0) >= frames;
  const due = messages.filter((one) => one.load === page.tab.logs.load && !isDone(one) && one.text.search(PLACE) >= 0);
  const urls = new Set(due.flatMap(({ text }) => [...text.matchAll(PLACE)].map(([, url = ""]) => url)));
  // A worker's error can be logged by the page, so every process and worker is asked.
  const targets = due.length ? [undefined, ...page.tab.targets.keys(), ...page.tab.workers.keys()] : [];
  const scripts = (await Promise.all(targets.map((target) => scriptsIn(page, target, urls)))).flat();
  const byUrl = Map.groupBy(scripts, ({ url }) => url);
  const rewrite = async (message: Message) => {
    const from = message.text;
    const places = await Promise.all(
      [...from.matchAll(PLACE)]
        .slice(0, frames)
        .map(([, url = "", line, column]) =>
          sourcePlace(maps, byUrl.get(url) ?? [], Number(line) - 1, Number(column) - 1),
        ),
    );
    if (!places.some(Boolean)) return;
    rewritten.set(message, { from, frames, to: from.replace(PLACE, (place) => places.shift() ?? place) });
  };
  await Promise.all(due.map(rewrite));
}

async function sourcePlace(maps: SourceMaps, scripts: MappedScript[], line: number, column: number) {
  const holding = scripts.filter(({ startLine, endLine }) => line >= startLine && line <= endLine);
  const [script] = holding;
  if (!script?.mapUrl || holding.some(({ hash }) => hash !== script.hash)) return undefined;
  const place = {
    line: line - script.startLine,
    column: column - (line === script.startLine ? script.startColumn : 0),
  };
  const found = await maps.find(script.mapUrl, script.url, place);
  return found && `${found.file.replace(/\s/g, " ").slice(0, 300)}:${found.line}:${found.column}`;
}
