// Files as a page gets them.

import { fromBase64 } from "../../bytes.ts";

export interface Upload {
  name: string;
  mimeType: string;
  /** In base64. */
  data: string;
  /** Where it lies in a folder that is uploaded, from that folder's name to its own. */
  path?: string;
}

export function fileOf({ name, mimeType, data }: Upload) {
  return new File([fromBase64(data)], name, { type: mimeType });
}

/** A file as a folder input holds it: a form sends it under its path, and scripts see its name and its path apart. */
export function fileInFolder(upload: Upload) {
  const path = upload.path ?? upload.name;
  return Object.defineProperties(fileOf({ ...upload, name: path }), {
    name: { value: upload.name },
    webkitRelativePath: { value: path },
  });
}

export function transferOf(files: File[]) {
  const transfer = new DataTransfer();
  for (const file of files) transfer.items.add(file);
  return transfer;
}

export function holdsFolder(uploads: Upload[]) {
  return uploads.some(({ path }) => path !== undefined);
}

/** Gives the reason if the input does not take the files. A folder's paths show only in the world that this runs in. */
export function fillInput(input: HTMLInputElement, uploads: Upload[]) {
  const takesFolder = input.webkitdirectory;
  if (input.matches(":disabled")) return "The file input is disabled. Do what enables it first.";
  if (holdsFolder(uploads) && !takesFolder) return "The file input takes no folder. Name the files in it.";
  if (uploads.length > 1 && !input.multiple && !takesFolder)
    return "The file input takes one file. Upload them one at a time.";
  input.files = transferOf(uploads.map(takesFolder ? fileInFolder : fileOf)).files;
  input.dispatchEvent(new Event("input", { bubbles: true, composed: true }));
  input.dispatchEvent(new Event("change", { bubbles: true }));
  return undefined;
}
