(function () {
// Generated from extension/src by `npm run build`. Do not edit.
"use strict";
let tabrelayEntry;

// src/bytes.ts
function fromBase64(data) {
  const binary = atob(data);
  const bytes = new Uint8Array(binary.length);
  for (let index = 0; index < binary.length; index++) bytes[index] = binary.charCodeAt(index);
  return bytes;
}

// src/page/fields/transfer.ts
function transferOf(uploads) {
  const transfer = new DataTransfer();
  for (const { name, mimeType, data } of uploads)
    transfer.items.add(new File([fromBase64(data)], name, { type: mimeType }));
  return transfer;
}

// src/page/own-world/files.ts
function fileGiver(node) {
  const realPicker = globalThis.showOpenFilePicker;
  let asked;
  return {
    /** Takes the place of `showOpenFilePicker`, the picker that has no input, until `restorePicker`. */
    standInForPicker() {
      globalThis.showOpenFilePicker &&= (options) => (asked = { ...Promise.withResolvers(), multiple: options?.multiple ?? false }).promise;
    },
    pickerWasAsked: () => asked !== void 0,
    /** Gives the reason if the picker does not take the files. */
    answerPicker(uploads) {
      if (uploads.length > 1 && !asked?.multiple) return "The picker takes one file. Upload them one at a time.";
      const permission = async (wanted) => wanted?.mode === "readwrite" ? "denied" : "granted";
      const handle = { kind: "file", queryPermission: permission, requestPermission: permission };
      const files = [...transferOf(uploads).files];
      asked?.resolve(files.map((file) => ({ ...handle, name: file.name, getFile: async () => file })));
      return void 0;
    },
    restorePicker() {
      globalThis.showOpenFilePicker &&= realPicker;
      asked?.reject(new DOMException("The user aborted a request.", "AbortError"));
    },
    drop: (uploads) => dropOn(node, transferOf(uploads))
  };
}
async function dropOn(node, dataTransfer) {
  const element = node instanceof Element ? node : node.parentElement;
  if (!element) return "refused";
  const box = element.getBoundingClientRect();
  const at = { clientX: box.left + box.width / 2, clientY: box.top + box.height / 2 };
  const cancels = (type) => !element.dispatchEvent(
    new DragEvent(type, { dataTransfer, bubbles: true, cancelable: true, composed: true, ...at })
  );
  cancels("dragenter");
  if (!cancels("dragover") && !element.matches(":read-write:not(input)")) {
    cancels("dragleave");
    return "refused";
  }
  let looked = false;
  for (const name of ["files", "items"]) {
    const real = dataTransfer[name];
    Object.defineProperty(dataTransfer, name, { get: () => (looked = true, real) });
  }
  cancels("drop");
  if (!looked) await new Promise((resolve) => setTimeout(resolve, 50));
  return looked ? "taken" : "ignored";
}

// <stdin>
tabrelayEntry = fileGiver;
return tabrelayEntry.apply(undefined, arguments);
})
