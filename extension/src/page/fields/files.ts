// Gives files to a page.

import { controlAround } from "../view/outline.ts";
import { type Upload, transferOf } from "./transfer.ts";

/** The file input that this node is, labels or holds. */
export function fileInputOf(node: Element | Text) {
  const element = node instanceof Element ? node : node.parentElement;
  const held = element?.querySelectorAll("input[type=file]");
  return [element, element?.closest("label")?.control, held?.length === 1 && held[0]].find(
    (candidate) => candidate instanceof HTMLInputElement && candidate.type === "file",
  );
}

/** Gives the reason if the input does not take the files. */
export function fillInput(input: HTMLInputElement, uploads: Upload[]): { refused: string } | undefined {
  if (input.matches(":disabled")) return { refused: "The file input is disabled. Do what enables it first." };
  if (uploads.length > 1 && !input.multiple)
    return { refused: "The file input takes one file. Upload them one at a time." };
  input.files = transferOf(uploads).files;
  input.dispatchEvent(new Event("input", { bubbles: true, composed: true }));
  input.dispatchEvent(new Event("change", { bubbles: true }));
  return undefined;
}

/** Whether a person would click this to choose a file. A field or an editor takes a drop instead. */
export function opensPicker(node: Node) {
  const control = controlAround(node);
  return control !== undefined && !control.matches(":read-write");
}
