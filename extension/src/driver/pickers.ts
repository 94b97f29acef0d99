// Keeps the system's file pickers and drags off the person's screen while an action runs, and gives files to pages.

import { ignore } from "../failure.ts";
import type { Upload } from "../page/fields/transfer.ts";
import type { FileGiver } from "../page/own-world/files.ts";
import type { Driver } from "./driver.ts";
import type { PageElement } from "./element.ts";
import { HANDLES } from "./handles.ts";
import type { Input } from "./input.ts";
import { type Answer, returned } from "./scripts.ts";
import { sourceOf } from "./sources.ts";
import { requireSameHold } from "./trouble.ts";

/** While this is on, a file picker is reported instead of shown. */
export function interceptPickers({ tab, frames }: Driver, enabled: boolean) {
  tab.intercepts.pickers = enabled;
  // A frame that comes meanwhile is told as it is set up.
  const targets = enabled ? [...new Set(frames.map(({ target }) => target))] : [undefined, ...tab.targets.keys()];
  return Promise.all(
    targets.map((target) => tab.send("Page.setInterceptFileChooserDialog", { enabled }, target).catch(ignore)),
  );
}

/** While this is on, an HTML drag is reported in `tab.drag` instead of being handed to the window system. */
export function interceptDrags({ tab }: Driver, enabled: boolean) {
  tab.intercepts.drags = enabled;
  return tab.send("Input.setInterceptDrags", { enabled });
}

/** The worker's side of `page/own-world/files.ts`, for one element. */
export async function fileGiverFor({ page, frame, backendNodeId }: PageElement) {
  const { tab } = page;
  const { objectId, losses } = await page.repeating(async () => {
    const { losses } = tab;
    tab.handles.heldIn.add(frame.target);
    const { object } = await tab.send("DOM.resolveNode", { backendNodeId, objectGroup: HANDLES }, frame.target);
    const node = { objectId: object.objectId };
    const making = {
      ...node,
      functionDeclaration: sourceOf("own-world/files"),
      arguments: [node],
      objectGroup: HANDLES,
    };
    return { ...returned(await tab.send("Runtime.callFunctionOn", making, frame.target)), losses };
  });
  const request = (name: keyof FileGiver, files?: Upload[]) => ({
    objectId,
    functionDeclaration: "function (name, files) { return this[name](files); }",
    arguments: [{ value: name }, { value: files }],
    awaitPromise: true,
  });
  return {
    /** This works even once the call is over. */
    ask: (name: "standInForPicker" | "pickerWasAsked" | "restorePicker") =>
      tab
        .send("Runtime.callFunctionOn", request(name), frame.target)
        .then(({ result }) => result.value === true, ignore),
    /** Gives what the gate is to send. */
    giving:
      <N extends "answerPicker" | "fillInput" | "drop">(name: N, files: Upload[]) =>
      (input: Input): Promise<Answer<FileGiver[N]>> => {
        requireSameHold(tab, losses);
        return input.call(request(name, files), frame.target).then(({ value }) => value);
      },
  };
}
