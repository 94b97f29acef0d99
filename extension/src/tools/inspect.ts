// `inspect`: what keeps an element from being seen or pressed, its box, and where its styles come from.

import { resolve } from "../action/resolve.ts";
import { PageElement } from "../driver/element.ts";
import { matchedStyles } from "../driver/styles.ts";
import { Failure } from "../failure.ts";
import { type Point, outOfFrame } from "../page/geometry.ts";
import { SourceMaps } from "../reading/source-maps.ts";
import { COMPILED_MARK, Styles } from "../reading/styles/explain.ts";
import { type Block, clip, text } from "../result.ts";
import type { Page } from "../tabs/page.ts";

const MOST_PROPERTIES = 50;
const MOST_CHARS = 6000;
const COMPILED =
  "[A line marked as compiled is counted after Vite compiled the file. For the source's own lines, set dev.sourcemap.css in Vite's config (css.devSourcemap in older ones).]";

export async function inspect(page: Page, args: ToolArguments["inspect"]): Promise<Block[]> {
  const asked = [...new Set(args.properties?.map(cssName))];
  if (asked.length > MOST_PROPERTIES) throw new Failure(`Ask for at most ${MOST_PROPERTIES} properties in one call.`);
  const lines = await page.read("text", async () => {
    const element = await (await resolve(page, args.ref, "inspect")).related("styledElement");
    if (!element) throw new Failure("The element has left the page. Call read_page for what is there.");
    const maps = new SourceMaps(page);
    const head = [await element.ask("identify"), ...(await obstacleLines(element, maps)), await boxLine(element)];
    return [...head, ...(await styleLines(element, asked, maps, MOST_CHARS - head.join("\n").length))];
  });
  if (lines.some((line) => line.endsWith(COMPILED_MARK))) lines.push(COMPILED);
  return [text(page.tab.masker.request(lines.join("\n")))];
}

/** Scripts spell `z-index` as `zIndex`. */
function cssName(given: string) {
  const name = clip(given.trim(), 100);
  return name.startsWith("--") ? name : name.replace(/(?<=[a-z])[A-Z]/g, "-$&").toLowerCase();
}

async function stylesOf(element: PageElement, asked: string[], maps: SourceMaps) {
  return Styles.of(element, await matchedStyles(element), asked, maps);
}

/** The frames around an element can be hidden or covered too. */
async function obstacleLines(element: PageElement, maps: SourceMaps) {
  const { page } = element;
  const lines = [];
  let spot: Point | undefined;
  for (let at = element; ;) {
    const { obstacles, point } = await at.ask("obstaclesOf", spot ?? null);
    for (const [index, { reason, properties }] of obstacles.entries()) {
      lines.push(at === element ? reason : `The frame around it, ${await at.ask("identify")}: ${reason}`);
      const culprit = properties.length ? await PageElement.from(page, at.frame, "culpritOf", index) : undefined;
      if (!culprit) continue;
      const styles = await stylesOf(culprit, properties, maps);
      const explained = await Promise.all(
        properties.filter((name) => styles.isSet(name)).map((name) => styles.explain(name)),
      );
      lines.push(...explained.flat().map((line) => `  ${line}`));
    }
    if (at.frame.parentId === undefined) return lines.length ? lines : ["Nothing hides, covers or disables it."];
    at = await PageElement.holding(page, at.frame);
    spot = point && outOfFrame(point, await at.ask("frameMatrix"));
  }
}

async function boxLine(element: PageElement) {
  const { isDrawn, x, y, width, height, display, boxSizing, padding, borderWidth, margin } =
    await element.ask("boxModel");
  if (!isDrawn) return "Box: none.";
  const round = (pixels: number) => Math.round(pixels * 10) / 10;
  const place = `(${round(x)}, ${round(y)}) in ${element.frame.parentId === undefined ? "the window" : "its frame"}`;
  const edges = `padding ${padding}; border ${borderWidth}; margin ${margin}`;
  return `Box: ${round(width)}x${round(height)} at ${place}; ${display}; ${boxSizing}; ${edges}.`;
}

async function styleLines(element: PageElement, asked: string[], maps: SourceMaps, room: number) {
  const styles = await stylesOf(element, asked, maps);
  const names = asked.length ? asked : styles.declared();
  const lines = [];
  for (const [index, name] of names.entries()) {
    const explained = await styles.explain(name);
    room -= explained.join("\n").length + 1;
    if (room < 0 && index)
      return [...lines, `[Left out: ${clip(names.slice(index).join(", "), 500)}. Name them in properties.]`];
    lines.push(...explained);
  }
  return lines;
}
