// The ways of giving files to a page that work only among its own scripts: a drop, a folder, and the pickers that have
// no input.

import { type Upload, fileOf, fillInput, holdsFolder, transferOf } from "../fields/transfer.ts";
import { type Item, entryOf, handleOf, treeOf } from "./entries.ts";

interface PickerRequest extends PromiseWithResolvers<object> {
  takes: "file" | "files" | "folder";
}

declare global {
  var showOpenFilePicker: ((options?: { multiple?: boolean }) => Promise<object>) | undefined;
  var showDirectoryPicker: (() => Promise<object>) | undefined;
}

export type FileGiver = ReturnType<typeof fileGiver>;

export default function fileGiver(node: Element | Text) {
  const real = { files: globalThis.showOpenFilePicker, folder: globalThis.showDirectoryPicker };
  let asked: PickerRequest | undefined;
  const ask = (takes: PickerRequest["takes"]) => (asked = { ...Promise.withResolvers<object>(), takes }).promise;
  return {
    /** Takes the place of the pickers that have no input, until `restorePicker`. */
    standInForPicker() {
      globalThis.showOpenFilePicker &&= (options) => ask(options?.multiple ? "files" : "file");
      globalThis.showDirectoryPicker &&= () => ask("folder");
    },
    pickerWasAsked: () => asked !== undefined,
    /** Gives the reason if the picker does not take the files. */
    answerPicker(uploads: Upload[]) {
      const handles = treeOf(uploads).map(handleOf);
      if (asked?.takes === "folder") {
        if (!handles[0] || handles[1] || !holdsFolder(uploads))
          return "The picker takes one folder. Give its path alone.";
        return void asked.resolve(handles[0]);
      }
      if (holdsFolder(uploads)) return "The picker takes no folder. Name the files in it.";
      if (handles.length > 1 && asked?.takes === "file") return "The picker takes one file. Upload them one at a time.";
      return void asked?.resolve(handles);
    },
    restorePicker() {
      globalThis.showOpenFilePicker &&= real.files;
      globalThis.showDirectoryPicker &&= real.folder;
      asked?.reject(new DOMException("The user aborted a request.", "AbortError"));
    },
    fillInput: (uploads: Upload[]) => fillInput(node as HTMLInputElement, uploads),
    drop: (uploads: Upload[]) => dropOn(node, uploads),
  };
}

/**
 * Many pages cancel every drop, only to keep the browser from opening the file, so a drop counts as taken when the
 * page looks at its files.
 */
async function dropOn(node: Element | Text, uploads: Upload[]): Promise<"taken" | "ignored" | "refused"> {
  const element = node instanceof Element ? node : node.parentElement;
  if (!element) return "refused";
  const dataTransfer = transferOf(uploads.map(fileOf));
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
  const look = <T>(seen: T) => ((looked = true), seen);
  const { files } = dataTransfer;
  const items = treeOf(uploads).map((item) => droppedItem(item, look));
  Object.defineProperties(dataTransfer, { files: { get: () => look(files) }, items: { value: items } });
  cancels("drop");
  if (!looked) await new Promise((resolve) => setTimeout(resolve, 50));
  return looked ? "taken" : "ignored";
}

/** The browser's own item has no entry for a file that a script made. */
function droppedItem(item: Item, look: <T>(seen: T) => T) {
  return {
    kind: "file",
    type: "file" in item ? item.file.type : "",
    getAsString: () => undefined,
    getAsFile: () => ("file" in item ? look(item.file) : null),
    webkitGetAsEntry: () => look(entryOf(item)),
    getAsFileSystemHandle: async () => look(handleOf(item)),
  };
}
