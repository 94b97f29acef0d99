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
function fileOf({ name, mimeType, data }) {
  return new File([fromBase64(data)], name, { type: mimeType });
}
function fileInFolder(upload) {
  const path = upload.path ?? upload.name;
  return Object.defineProperties(fileOf({ ...upload, name: path }), {
    name: { value: upload.name },
    webkitRelativePath: { value: path }
  });
}
function transferOf(files) {
  const transfer = new DataTransfer();
  for (const file of files) transfer.items.add(file);
  return transfer;
}
function holdsFolder(uploads) {
  return uploads.some(({ path }) => path !== void 0);
}
function fillInput(input, uploads) {
  const takesFolder = input.webkitdirectory;
  if (input.matches(":disabled")) return "The file input is disabled. Do what enables it first.";
  if (holdsFolder(uploads) && !takesFolder) return "The file input takes no folder. Name the files in it.";
  if (uploads.length > 1 && !input.multiple && !takesFolder)
    return "The file input takes one file. Upload them one at a time.";
  input.files = transferOf(uploads.map(takesFolder ? fileInFolder : fileOf)).files;
  input.dispatchEvent(new Event("input", { bubbles: true, composed: true }));
  input.dispatchEvent(new Event("change", { bubbles: true }));
  return void 0;
}

// src/page/own-world/entries.ts
function treeOf(uploads) {
  const top = [];
  for (const upload of uploads) {
    let [siblings, parent] = [top, ""];
    for (const name of upload.path?.split("/").slice(0, -1) ?? []) {
      parent += `/${name}`;
      const known = siblings.filter((item) => "children" in item).find((folder2) => folder2.name === name);
      const folder = known ?? { name, fullPath: parent, children: [] };
      if (!known) siblings.push(folder);
      siblings = folder.children;
    }
    siblings.push({ name: upload.name, fullPath: `${parent}/${upload.name}`, file: fileOf(upload) });
  }
  return top;
}
function entryOf(item) {
  const entry = { name: item.name, fullPath: item.fullPath, isFile: "file" in item, isDirectory: "children" in item };
  if ("file" in item) return { ...entry, file: (give) => void setTimeout(give, 0, item.file) };
  const createReader = () => {
    const unread = item.children.map(entryOf);
    return { readEntries: (give) => void setTimeout(give, 0, unread.splice(0)) };
  };
  return { ...entry, createReader };
}
function handleOf(item) {
  const permission = async (wanted) => wanted?.mode === "readwrite" ? "denied" : "granted";
  const handle = { name: item.name, queryPermission: permission, requestPermission: permission };
  if ("file" in item) return { ...handle, kind: "file", getFile: async () => item.file };
  const each = (give) => async function* () {
    yield* item.children.map(give);
  };
  const named = (key) => async (name) => {
    const child = item.children.find((one) => one.name === name && key in one);
    if (!child) throw new DOMException(`${name} was not found.`, "NotFoundError");
    return handleOf(child);
  };
  const entries = each((child) => [child.name, handleOf(child)]);
  return {
    ...handle,
    kind: "directory",
    entries,
    [Symbol.asyncIterator]: entries,
    keys: each(({ name }) => name),
    values: each(handleOf),
    getFileHandle: named("file"),
    getDirectoryHandle: named("children")
  };
}

// src/page/own-world/files.ts
function fileGiver(node) {
  const real = { files: globalThis.showOpenFilePicker, folder: globalThis.showDirectoryPicker };
  let asked;
  const ask = (takes) => (asked = { ...Promise.withResolvers(), takes }).promise;
  return {
    /** Takes the place of the pickers that have no input, until `restorePicker`. */
    standInForPicker() {
      globalThis.showOpenFilePicker &&= (options) => ask(options?.multiple ? "files" : "file");
      globalThis.showDirectoryPicker &&= () => ask("folder");
    },
    pickerWasAsked: () => asked !== void 0,
    /** Gives the reason if the picker does not take the files. */
    answerPicker(uploads) {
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
    fillInput: (uploads) => fillInput(node, uploads),
    drop: (uploads) => dropOn(node, uploads)
  };
}
async function dropOn(node, uploads) {
  const element = node instanceof Element ? node : node.parentElement;
  if (!element) return "refused";
  const dataTransfer = transferOf(uploads.map(fileOf));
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
  const look = (seen) => (looked = true, seen);
  const { files } = dataTransfer;
  const items = treeOf(uploads).map((item) => droppedItem(item, look));
  Object.defineProperties(dataTransfer, { files: { get: () => look(files) }, items: { value: items } });
  cancels("drop");
  if (!looked) await new Promise((resolve) => setTimeout(resolve, 50));
  return looked ? "taken" : "ignored";
}
function droppedItem(item, look) {
  return {
    kind: "file",
    type: "file" in item ? item.file.type : "",
    getAsString: () => void 0,
    getAsFile: () => "file" in item ? look(item.file) : null,
    webkitGetAsEntry: () => look(entryOf(item)),
    getAsFileSystemHandle: async () => look(handleOf(item))
  };
}

// <stdin>
tabrelayEntry = fileGiver;
return tabrelayEntry.apply(undefined, arguments);
})
