// Stand-ins for the entries and handles through which a page reads files and folders. The browser makes real ones only
// for what is on its own disk.

import { type Upload, fileOf } from "../fields/transfer.ts";

export type Item = { name: string; fullPath: string } & ({ file: File } | { children: Item[] });

/** The files and folders that were named, each folder with what it holds. */
export function treeOf(uploads: Upload[]) {
  const top: Item[] = [];
  for (const upload of uploads) {
    let [siblings, parent] = [top, ""];
    for (const name of upload.path?.split("/").slice(0, -1) ?? []) {
      parent += `/${name}`;
      const known = siblings.filter((item) => "children" in item).find((folder) => folder.name === name);
      const folder = known ?? { name, fullPath: parent, children: [] };
      if (!known) siblings.push(folder);
      siblings = folder.children;
    }
    siblings.push({ name: upload.name, fullPath: `${parent}/${upload.name}`, file: fileOf(upload) });
  }
  return top;
}

/** What `webkitGetAsEntry` gives. */
export function entryOf(item: Item): object {
  const entry = { name: item.name, fullPath: item.fullPath, isFile: "file" in item, isDirectory: "children" in item };
  if ("file" in item) return { ...entry, file: (give: FileCallback) => void setTimeout(give, 0, item.file) };
  const createReader = () => {
    const unread = item.children.map(entryOf);
    return { readEntries: (give: FileSystemEntriesCallback) => void setTimeout(give, 0, unread.splice(0)) };
  };
  return { ...entry, createReader };
}

/** What a picker and `getAsFileSystemHandle` give. It cannot be written to. */
export function handleOf(item: Item): object {
  const permission = async (wanted?: { mode?: string }) => (wanted?.mode === "readwrite" ? "denied" : "granted");
  const handle = { name: item.name, queryPermission: permission, requestPermission: permission };
  if ("file" in item) return { ...handle, kind: "file", getFile: async () => item.file };
  const each = (give: (child: Item) => unknown) =>
    async function* () {
      yield* item.children.map(give);
    };
  const named = (key: "file" | "children") => async (name: string) => {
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
    getDirectoryHandle: named("children"),
  };
}
