// Giving files to a page. A file input is filled. A control is clicked, and the picker that it opens is answered before
// it shows. Anything else gets the files dropped on it.

import { PageElement } from "../driver/element.ts";
import { fileGiverFor } from "../driver/pickers.ts";
import { Failure, ignore } from "../failure.ts";
import type { Upload } from "../page/fields/transfer.ts";
import { commit, untilSent } from "./gate.ts";
import { perform } from "./perform.ts";
import { clickOn } from "./pointer.ts";

/** How long a page may take to open its picker after the click. */
const PICKER_MS = 3000;
const MOST_NAMED = 20;

export async function uploadTo(element: PageElement, files: Upload[], args: { changes?: boolean }) {
  const { page, ref } = element;
  const names = listOf(files);
  const input = await element.related("fileInputOf");
  const clicks = !input && ref !== undefined && (await element.ask("opensPicker"));
  if (clicks) await page.admit("all");
  return perform(page, args, async () => {
    if (input) {
      const refusal = await fill(input, files);
      if (refusal) throw new Failure(refusal);
      return `Put ${names} in the file input.`;
    }
    if (clicks && (await answerPicker(element, ref, files)))
      return `Put ${names} in the file picker that ${ref} opened.`;
    const dropped = await drop(element, files);
    if (dropped === "taken") return `Dropped ${names} on the element.`;
    const next = 'Look for the right element with find "upload".';
    if (clicks) {
      throw new Failure(
        `${ref} was clicked, but opened no file picker and took no drop, so nothing was uploaded. If it opened a menu, give the ref of the item there.`,
        { complete: true },
      );
    }
    if (dropped === "ignored")
      throw new Failure(`The page let the files be dropped there, but did not take them. ${next}`, { complete: true });
    throw new Failure(`That is no file input, and it does not accept a drop. ${next}`);
  });
}

/** Clicks the element, and gives the files to the picker that this opens. Gives whether there was one. */
async function answerPicker(element: PageElement, ref: string, files: Upload[]) {
  const { page } = element;
  const { call, tab } = page;
  let input: PageElement | undefined;
  const giver = await fileGiverFor(element);
  tab.onPicker = (frameId, backendNodeId) => {
    const asker = page.frames.find((one) => one.id === frameId && page.mayRead(one));
    input ??= asker && new PageElement(page, asker, backendNodeId);
    // An input that is on no page lasts only while something holds it, so it is taken hold of at once.
    input?.handle().catch(ignore);
  };
  try {
    await call.race(giver.ask("standInForPicker"));
    await clickOn(element, ref);
    if (!(await call.poll(PICKER_MS, () => input ?? call.race(giver.ask("pickerWasAsked")), Boolean))) return false;
    const refusal = input ? await fill(input, files) : await commit(page, "files", giver.giving("answerPicker", files));
    if (refusal) throw new Failure(`${refusal} The click ran, and nothing was uploaded.`, { complete: true });
    return true;
  } finally {
    tab.onPicker = undefined;
    void giver.ask("restorePicker");
  }
}

/** Gives the reason if the input does not take the files. */
function fill(input: PageElement, files: Upload[]) {
  return untilSent(input.page, async () => {
    const giving = (await fileGiverFor(input)).giving("fillInput", files);
    return commit(input.page, "files", giving, { wasHeldBack: Boolean });
  });
}

function listOf(files: Upload[]) {
  const named = files.slice(0, MOST_NAMED).map((file) => `${file.path ?? file.name} (${sizeOf(file)} bytes)`);
  return named.join(", ") + (files.length > MOST_NAMED ? ` and ${files.length - MOST_NAMED} more files` : "");
}

function drop(element: PageElement, files: Upload[]) {
  return untilSent(element.page, async () => {
    const giver = await fileGiverFor(element).catch(ignore);
    element.page.check();
    if (!giver) return "refused";
    return commit(element.page, "files", giver.giving("drop", files), { wasHeldBack: (end) => end === "refused" });
  });
}

export function sizeOf({ data }: Upload) {
  return Math.floor(((data + "=").indexOf("=") * 3) / 4);
}
