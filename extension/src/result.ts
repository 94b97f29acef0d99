// The blocks that tools answer with, and how long text is cut.

/** Part of a file of `size` bytes, in base64. The relay asks for the rest, and saves it on the agent's machine. */
export type FilePiece = { type: "file"; id: string; name: string; size: number; offset: number; data: string };

/** A value for the relay's own use, which no agent is shown. Only a call that asks for one gets it. */
export type Data = { type: "data"; value: unknown };

/** A table's headers and rows, which the relay saves as CSV or else takes as the call's value. */
export type WholeTable = { type: "table"; json: string; save: boolean };

export type Block =
  { type: "text"; text: string } | { type: "image"; mimeType: string; data: string } | FilePiece | Data | WholeTable;

/** The most text in one result, unless the call asks for more. */
export const DEFAULT_CHARS = 50_000;
export const MOST_CHARS = 5_000_000;

/** @param body Pages can hold half a surrogate pair, which many JSON readers refuse. */
export function text(body: string): Block {
  return { type: "text", text: body.toWellFormed() };
}

export function data(value: unknown): Block {
  return { type: "data", value };
}

/** About how many characters a block takes in a reply. */
export function sizeOfBlock(block: Block) {
  if (block.type === "table") return block.json.length;
  return (block.type === "data" ? JSON.stringify(block) : block.type === "text" ? block.text : block.data).length;
}

/** @param mark Added where something was cut. */
export function clip(body: string, limit: number, mark = "…") {
  return body.length <= limit ? body : body.slice(0, limit).replace(/[\ud800-\udbff]$/, "") + mark;
}

/**
 * The piece of a long text that a call asks for. A cut one ends with the offset to go on from, and where it
 * can, at the end of a line.
 * @param advice Another way to get the rest, as a sentence.
 */
export function piece(body: string, limit: number, offset = 0, advice = "") {
  const start = Math.max(0, Math.floor(offset));
  if (start && start >= body.length) return `[Nothing is at offset ${start}: the text has ${body.length} characters.]`;
  const rest = body.slice(start);
  if (rest.length <= limit) return rest;
  const fitting = clip(rest, Math.max(2, Math.min(limit, MOST_CHARS)), "");
  const lineEnd = fitting.lastIndexOf("\n") + 1;
  const shown = lineEnd > fitting.length / 2 ? fitting.slice(0, lineEnd) : fitting;
  const end = start + shown.length;
  const note = `[Cut at ${end} of ${body.length} characters. Go on with offset: ${end}.${advice && ` ${advice}`}]`;
  return shown.endsWith("\n") ? shown + note : `${shown}\n${note}`;
}

/** Some clients count a result's size in bytes, and one also allows only a line for this many of them. */
const BYTES_PER_LINE = 26;

/** The calls whose room is counted that way. */
const countedInBytes: WeakSet<object> = new WeakSet();

/**
 * Takes in how much a relay's client takes: whole values for a script or the shell, or else perhaps a limit.
 * @param given The call's arguments.
 */
export function fitToClient(call: { room: number; whole: boolean }, given: unknown) {
  call.whole = Object(given).whole === true;
  if (call.whole) return void (call.room = MOST_CHARS);
  const bytes = Number(Object(given).result_bytes);
  if (!(bytes > 0)) return;
  call.room = Math.min(call.room, bytes);
  countedInBytes.add(call);
}

/** How much of a call's room a text takes. */
export function roomTaken(call: object, body: string) {
  if (!countedInBytes.has(call)) return body.length;
  return Math.max(new TextEncoder().encode(body).length, body.split("\n").length * BYTES_PER_LINE);
}

/** Like `piece`, as long as the call asks for, or else as long as its client takes. */
export function pieceFor(
  call: { room: number },
  body: string,
  { max_chars: asked, offset = 0 }: { max_chars?: number; offset?: number },
  advice?: string,
) {
  if (asked !== undefined) return piece(body, asked, offset, advice);
  let limit = call.room;
  const taken = () => roomTaken(call, body.slice(offset, offset + limit));
  while (limit > 2 && taken() > call.room) limit = Math.floor((limit * call.room) / taken());
  return piece(body, limit, offset, advice);
}
