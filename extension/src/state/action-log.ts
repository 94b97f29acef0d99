// One session's actions, in a form that can be run again: with a target in place of each ref. It stays in the
// worker's memory, and no password leaves it.

type Args = Record<string, unknown>;

interface Action {
  tool: string;
  args: Args;
  /** Whether it failed after it had reached the page. */
  failed: boolean;
  /** Whether it uploaded files, whose paths the browser is never told. */
  hasFiles: boolean;
}

/** What a step found out as it ran. */
interface Learned {
  targets: ReadonlyMap<string, string>;
  labels: readonly string[];
  passwords: ReadonlySet<string>;
}

const MOST_ACTIONS = 1000;
const MOST_CHARS = 2_000_000;
/** A shorter password is hidden only in the step that typed it, as it would match ordinary text in others. */
const DISTINCT_LENGTH = 6;
const TARGET_ARGUMENTS = ["ref", "start_ref", "submit", "next"];
const TEXT_ARGUMENTS = ["text", "value", "url", "dialog_text", "body", "input"];
/** A ref would mean another element on a fresh page. This matches nothing, and so stops a replay. */
const NO_TARGET = "an element that could not be named";

export class ActionLog {
  #entries: { action: Action; passwords: string[]; size: number }[] = [];
  #size = 0;
  #lacksStart;

  /** @param lacksStart Whether the session took actions before this log began. */
  constructor(lacksStart: boolean) {
    this.#lacksStart = lacksStart;
  }

  add(action: Action, { targets, labels, passwords }: Learned) {
    const target = (given: string) => targets.get(given) ?? (/^ref_\d+$/.test(given.trim()) ? NO_TARGET : given);
    // A step that failed may not have reached the field that would have shown its value to be a password.
    const typed = (value: unknown) => (action.failed ? "…" : value);
    const args = mapValues(action.args, (value, key) => {
      if (key === "fields")
        return Object.fromEntries(Object.entries(Object(value)).map(([field, one]) => [target(field), typed(one)]));
      if (key === "value" && labels.length) return typed(labels.length > 1 ? [...labels] : labels[0]);
      if (key === "text" || key === "value") return typed(value);
      return TARGET_ARGUMENTS.includes(key) ? target(String(value)) : value;
    });
    // A download's id, too, means nothing in another session.
    if (action.tool === "save_download") delete args.id;
    const inUrl = /^[^/]*\/\/[^/:]*:([^/]+)@|^[^/:]*:([^/]+)@/.exec(String(args.url ?? ""))?.slice(1) ?? [];
    const size = JSON.stringify(args).length;
    this.#entries.push({ action: { ...action, args }, passwords: [...passwords, ...inUrl].filter(Boolean), size });
    this.#size += size;
    while (this.#entries.length > MOST_ACTIONS || this.#size > MOST_CHARS) {
      this.#size -= this.#entries.shift()?.size ?? 0;
      this.#lacksStart = true;
    }
  }

  /** Each password and each list of files is given as the entry of a script's `args` that stands for it. */
  actions() {
    const passwords = [...new Set(this.#entries.flatMap((entry) => entry.passwords))];
    const distinct = passwords.filter(({ length }) => length >= DISTINCT_LENGTH);
    let uploads = 0;
    const actions = this.#entries.map(({ action: { tool, args, failed, hasFiles }, passwords: own }) => {
      const hide = (value: unknown) => hidden(value, [...own, ...distinct], passwords);
      const safe = mapValues(args, (value, key) => {
        if (key !== "fields") return TEXT_ARGUMENTS.includes(key) ? hide(value) : value;
        return mapValues(Object(value), (one) => hidden(one, own.includes(String(one)) ? own : distinct, passwords));
      });
      if (hasFiles) safe.paths = entryOfArgs("files", uploads++);
      return { tool, args: safe, failed };
    });
    return { actions, lacksStart: this.#lacksStart };
  }
}

function mapValues(args: Args, change: (value: unknown, key: string) => unknown): Args {
  return Object.fromEntries(Object.entries(args).map(([key, value]) => [key, change(value, key)]));
}

function entryOfArgs(name: string, index: number) {
  return { $arg: index ? `${name}${index + 1}` : name };
}

/** @param all Every password of the session, in the order that numbers them. */
function hidden(value: unknown, passwords: string[], all: string[]): unknown {
  if (Array.isArray(value)) return value.map((item) => hidden(item, passwords, all));
  if (typeof value === "object" && value) return mapValues(Object(value), (item) => hidden(item, passwords, all));
  const text = String(value);
  const [password] = passwords.filter((one) => text.includes(one)).sort((a, b) => b.length - a.length);
  if (password === undefined) return value;
  const entry = entryOfArgs("password", all.indexOf(password));
  const around = text.split(password).map((part) => hidden(part, passwords, all));
  const parts = around.flatMap((part, at) => (at ? [entry, part] : [part])).filter((part) => part !== "");
  return parts.length === 1 ? entry : { $joined: parts };
}
