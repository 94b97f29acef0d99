// The file that a document was loaded from, for reading a PDF.

/** The bytes of the document itself, in base64. The page asks for them, so its cookies go along. */
export async function documentBytes(mostBytes: number): Promise<{ data: string } | { problem: string }> {
  const response = await fetch(location.href, { cache: "force-cache", mode: "same-origin" }).catch(() => undefined);
  if (!response?.ok || !response.body) {
    return { problem: `asking for it again ${response ? `gave status ${response.status}` : "failed"}` };
  }
  const reader = response.body.getReader();
  const parts = [];
  for (let size = 0, part; (part = (await reader.read()).value); parts.push(part)) {
    size += part.length;
    if (size <= mostBytes) continue;
    await reader.cancel();
    return { problem: `it is larger than ${mostBytes >> 20} MiB` };
  }
  const file = new Blob(parts);
  if (!(await file.slice(0, 1024).text()).includes("%PDF-")) return { problem: "asking for it again gave no PDF" };
  return new Promise((resolve) => {
    const encoder = new FileReader();
    encoder.onload = () => resolve({ data: String(encoder.result).replace(/^[^,]*,/, "") });
    encoder.readAsDataURL(file);
  });
}
