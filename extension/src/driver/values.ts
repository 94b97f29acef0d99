// The debugger's descriptions of a page's values, as text. A description holds only a preview of an object: a few
// properties of its first level, as they were at that moment. The page is asked for the rest.

import type { Protocol } from "devtools-protocol";

type Value = Protocol.Runtime.RemoteObject;
type Property = Protocol.Runtime.PropertyPreview;

/** A preview shortens a string of this length. */
const PREVIEW_CHARS = 100;

/** A value as far as its description gives it. */
export function show({ value, description, preview, type, subtype }: Value) {
  if (!preview || (subtype && subtype !== "array")) return description ?? (type === "undefined" ? type : String(value));
  const items = preview.properties.map((item) => (subtype ? "" : `${JSON.stringify(item.name)}:`) + previewed(item));
  const body = [...items, ...(preview.overflow ? ["…"] : [])].join();
  return subtype ? `[${body}]` : `{${body}}`;
}

function previewed({ type, subtype, value }: Property) {
  if (type === "string") return JSON.stringify(value);
  return isSimple({ type, subtype, value }) ? String(value) : "…";
}

function isSimple({ type, subtype, value = "" }: Omit<Property, "name">) {
  return type === "string"
    ? value.length < PREVIEW_CHARS
    : /^(number|boolean|undefined)$/.test(type) || subtype === "null";
}

/** Whether the page has more to tell of a value than `show` gives. */
export function isPartial({ type, subtype, objectId, preview, className }: Value) {
  if (type !== "object" || !objectId || /^(node|date|regexp|promise)$/.test(subtype ?? "")) return false;
  const isPlain = className === "Object" || className === "Array";
  return !preview || !isPlain || preview.overflow || !preview.properties.every(isSimple);
}

/** A value in full. `written` is what `page/own-world/value.ts` made of it. */
export function showWhole(value: Value, written: string) {
  let copy: Record<string, unknown> | undefined;
  try {
    copy = Object(JSON.parse(written));
  } catch {
    // It is cut, or it is a few words.
  }
  if (value.subtype === "error") {
    // Only the description has the stack, which goes last.
    const rest = copy ? ` ${JSON.stringify({ ...copy, error: undefined })}` : "";
    return show(value).replace(/(?=\n {4}at )|$/, () => rest);
  }
  const hasChanged = value.preview?.properties.some(
    (item) => copy && isSimple(item) && item.name in copy && String(copy[item.name]) !== item.value,
  );
  return hasChanged ? `${show(value)} (which has since become ${written})` : written;
}

/**
 * The arguments of a call to the console as one text, with a template's gaps filled.
 * @param texts Each argument as text.
 */
export function joinArguments([first]: Value[], texts: string[]) {
  if (first?.type !== "string") return texts.join(" ");
  const [template = "", ...rest] = texts;
  if (!rest.length) return template;
  const filled = template.replace(/%([sdifoOc%])/g, (gap, kind) => {
    if (kind === "%") return "%";
    const text = rest.shift();
    return text === undefined ? gap : kind === "c" ? "" : text;
  });
  return [filled, ...rest].join(" ");
}
