// Files as a page gets them.

import { fromBase64 } from "../../bytes.ts";

/** With its bytes in base64. */
export type Upload = { name: string; mimeType: string; data: string };

export function transferOf(uploads: Upload[]) {
  const transfer = new DataTransfer();
  for (const { name, mimeType, data } of uploads)
    transfer.items.add(new File([fromBase64(data)], name, { type: mimeType }));
  return transfer;
}
