// Tells how an element takes files.

import { controlAround } from "../view/outline.ts";

/** The file input that this node is, labels or holds. */
export function fileInputOf(node: Element | Text) {
  const element = node instanceof Element ? node : node.parentElement;
  const held = element?.querySelectorAll("input[type=file]");
  return [element, element?.closest("label")?.control, held?.length === 1 && held[0]].find(
    (candidate) => candidate instanceof HTMLInputElement && candidate.type === "file",
  );
}

/** Whether a person would click this to choose a file. A field or an editor takes a drop instead. */
export function opensPicker(node: Node) {
  const control = controlAround(node);
  return control !== undefined && !control.matches(":read-write");
}
