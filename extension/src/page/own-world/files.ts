// The ways of giving files to a page that work only among its own scripts: a drop, and `showOpenFilePicker`.

import { type Upload, transferOf } from "../fields/transfer.ts";

interface PickerRequest extends PromiseWithResolvers<object[]> {
  multiple: boolean;
}

declare global {
  var showOpenFilePicker: ((options?: { multiple?: boolean }) => Promise<object[]>) | undefined;
}

export type FileGiver = ReturnType<typeof fileGiver>;

export default function fileGiver(node: Element | Text) {
  const realPicker = globalThis.showOpenFilePicker;
  let asked: PickerRequest | undefined;
  return {
    /** Takes the place of `showOpenFilePicker`, the picker that has no input, until `restorePicker`. */
    standInForPicker() {
      globalThis.showOpenFilePicker &&= (options) =>
        (asked = { ...Promise.withResolvers(), multiple: options?.multiple ?? false }).promise;
    },
    pickerWasAsked: () => asked !== undefined,
    /** Gives the reason if the picker does not take the files. */
    answerPicker(uploads: Upload[]) {
      if (uploads.length > 1 && !asked?.multiple) return "The picker takes one file. Upload them one at a time.";
      const permission = async (wanted?: { mode?: string }) => (wanted?.mode === "readwrite" ? "denied" : "granted");
      const handle = { kind: "file", queryPermission: permission, requestPermission: permission };
      const files = [...transferOf(uploads).files];
      asked?.resolve(files.map((file) => ({ ...handle, name: file.name, getFile: async () => file })));
      return undefined;
    },
    restorePicker() {
      globalThis.showOpenFilePicker &&= realPicker;
      asked?.reject(new DOMException("The user aborted a request.", "AbortError"));
    },
    drop: (uploads: Upload[]) => dropOn(node, transferOf(uploads)),
  };
}

/**
 * Many pages cancel every drop, only to keep the browser from opening the file, so a drop counts as taken when the
 * page looks at its files.
 */
async function dropOn(node: Element | Text, dataTransfer: DataTransfer): Promise<"taken" | "ignored" | "refused"> {
  const element = node instanceof Element ? node : node.parentElement;
  if (!element) return "refused";
  const box = element.getBoundingClientRect();
  const at = { clientX: box.left + box.width / 2, clientY: box.top + box.height / 2 };
  const cancels = (type: string) =>
    !element.dispatchEvent(
      new DragEvent(type, { dataTransfer, bubbles: true, cancelable: true, composed: true, ...at }),
    );
  cancels("dragenter");
  if (!cancels("dragover") && !element.matches(":read-write:not(input)")) {
    cancels("dragleave");
    return "refused";
  }
  let looked = false;
  for (const name of ["files", "items"] as const) {
    const real = dataTransfer[name];
    Object.defineProperty(dataTransfer, name, { get: () => ((looked = true), real) });
  }
  cancels("drop");
  if (!looked) await new Promise((resolve) => setTimeout(resolve, 50));
  return looked ? "taken" : "ignored";
}
