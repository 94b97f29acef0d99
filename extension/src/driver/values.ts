// The debugger's descriptions of a page's values, as text.

import type { Protocol } from "devtools-protocol";

export function show({ value, description, preview, type, subtype }: Protocol.Runtime.RemoteObject) {
  if (!preview || (subtype && subtype !== "array")) return description ?? (type === "undefined" ? type : String(value));
  const items = preview.properties.map((item) => (subtype ? item.value : `${item.name}: ${item.value}`));
  const body = [...items, ...(preview.overflow ? ["…"] : [])].join(", ");
  return subtype ? `[${body}]` : `{${body}}`;
}
