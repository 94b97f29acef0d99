// Writes a value of the page down: a script's result, or what was logged to the console.
//
// It runs among the page's own scripts, which may have replaced `JSON`, `Array.from` or `Map`, and a value may come
// from a frame that has classes of its own. So it knows a value by its tag, and writes the JSON itself.

type Bag = Record<PropertyKey, unknown>;
/** The objects that hold the one being written, the nearest first. */
type Holders = { value: object; outer: Holders; depth: number } | undefined;

const DEEPEST = 100;
/** An element is whole when it is the value itself. Inside another value it is cut here. */
const INNER_ELEMENT_CHARS = 1000;

const tagOf = (value: object) => ({}).toString.call(value).slice(8, -1);
const isNative = (one: unknown) => typeof one === "function" && /\[native code\] \}$/.test(tagOf.toString.call(one));

function quote(text: string) {
  const short: Bag = { '"': '\\"', "\\": "\\\\", "\n": "\\n", "\r": "\\r", "\t": "\\t" };
  const escape = (char: string) => `${short[char] ?? `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`}`;
  return `"${text.replace(/["\\\p{Cc}\p{Cs}\p{Zl}\p{Zp}]/gu, escape)}"`;
}

/**
 * JSON where that is faithful, with words for what JSON lacks: cycles, nodes, errors and functions.
 * @param limit The result is cut a little past this many characters.
 * @param isLogged Nobody asked for this value, so no getter or iterator of the page's is run, and no markup is read.
 */
export default function describeValue(root: unknown, limit: number, isLogged = false) {
  const mayRun = (code: unknown) => typeof code === "function" && (!isLogged || isNative(code));
  let written = "";

  /** The words for an object that is not written as a list or by its properties. */
  function wordsFor(value: Bag, tag: string) {
    if (value.window === value) return "[window]";
    if (/Element$/.test(tag) && "outerHTML" in value) {
      if (isLogged) return `<${value.localName}>`;
      // eslint-disable-next-line no-restricted-properties -- The markup is only read.
      const html = `${value.outerHTML}`;
      if (value === root || html.length <= INNER_ELEMENT_CHARS) return html;
      return `${html.slice(0, INNER_ELEMENT_CHARS)}… [cut: this element has ${html.length} characters]`;
    }
    if (typeof value.nodeType === "number" && isNative(value.cloneNode))
      return `${isLogged ? value.nodeName : (value.textContent ?? value.nodeName)}`;
    if (tag === "Date") return isNaN(Number(value)) ? "Invalid Date" : (value as unknown as Date).toISOString();
    if (tag === "RegExp") return `${value}`;
    return /^(Promise|Weak(Map|Set|Ref))$/.test(tag) ? `[${tag}]` : undefined;
  }

  function read(value: Bag, key: string, { get }: PropertyDescriptor) {
    if (get && !mayRun(get)) return "[getter]";
    try {
      return value[key];
    } catch (error) {
      return `[threw ${error}]`;
    }
  }

  /** What the browser's own objects hold is behind the getters of their prototypes, as is a class's private state. */
  function* propertiesOf(value: Bag): Generator<[string, unknown]> {
    const met: Bag = { __proto__: null };
    let ownCount = 0;
    for (let at: object | null = value; at; at = Reflect.getPrototypeOf(at)) {
      // The last is `Object.prototype`, which holds nothing of the value's.
      if (at !== value && !Reflect.getPrototypeOf(at)) return;
      for (const key of Reflect.ownKeys(at)) {
        if (typeof key !== "string" || met[key]) continue;
        met[key] = true;
        const property = Reflect.getOwnPropertyDescriptor(at, key) ?? {};
        if (at === value ? !property.enumerable : !property.get || (ownCount && !isNative(property.get))) continue;
        if (at === value) ownCount += 1;
        const item = read(value, key, property);
        if (item !== undefined) yield [key, item];
      }
    }
  }

  function* partsOfError(error: Bag): Generator<[string, unknown]> {
    yield ["error", error.message ? `${error.name}: ${error.message}` : `${error.name}`];
    for (const part of propertiesOf(error)) if (!/^(name|message|stack|cause|errors)$/.test(part[0])) yield part;
    for (const key of ["cause", "errors"]) if (error[key] !== undefined) yield [key, error[key]];
  }

  function* stylesOf(style: CSSStyleDeclaration): Generator<[string, unknown]> {
    for (const name of style) yield [name, style.getPropertyValue(name)];
  }

  function writeAll<T>(brackets: string, parts: Iterable<T>, writeOne: (part: T) => void) {
    written += brackets[0];
    let isFirst = true;
    for (const part of parts) {
      if (written.length > limit) return;
      if (!isFirst) written += ",";
      isFirst = false;
      writeOne(part);
    }
    written += brackets[1];
  }

  function writeObject(value: Bag, outer: Holders): string | void {
    for (let holder = outer; holder; holder = holder.outer) if (holder.value === value) return "[circular]";
    const tag = tagOf(value);
    const words = wordsFor(value, tag);
    if (words !== undefined) return words;
    const holders = { value, outer, depth: (outer?.depth ?? 0) + 1 };
    if (holders.depth > DEEPEST) return "[cut: too deep]";
    const writeProperties = (parts: Iterable<[string, unknown]>) =>
      writeAll("{}", parts, ([key, item]) => {
        written += `${quote(key)}:`;
        write(item, holders);
      });
    if (/^(Number|String|Boolean)$/.test(tag)) return write(value.valueOf(), holders);
    if (tag === "Error" || tag === "DOMException") {
      const [[, summary] = [], more] = partsOfError(value);
      return more ? writeProperties(partsOfError(value)) : `${summary}`;
    }
    if (tag === "Headers") return writeProperties(value as unknown as Headers);
    if (/^CSSStyle(Declaration|Properties)$/.test(tag))
      return writeProperties(stylesOf(value as unknown as CSSStyleDeclaration));
    // Old libraries give every array, or every object, a `toJSON` that makes a string of it.
    const converts = !/^(Array|Map|Set)$/.test(tag) && mayRun(value.toJSON) && value.toJSON !== ({} as Bag).toJSON;
    const converted = converts ? (value.toJSON as () => unknown)() : value;
    if (converted !== value) return typeof converted === "string" ? converted : write(converted, holders);
    // Going through an iterator uses it up.
    if (isLogged && typeof value.next === "function" && value[Symbol.iterator]) return `[${tag}]`;
    if (!mayRun(value[Symbol.iterator])) return writeProperties(propertiesOf(value));
    writeAll("[]", value as unknown as Iterable<unknown>, (item) => write(item, holders));
  }

  function write(value: unknown, holders: Holders) {
    let words;
    if (value === null || value === undefined) written += "null";
    else if (typeof value === "boolean" || (typeof value === "number" && value - value === 0)) written += value;
    else if (typeof value === "object") words = writeObject(value as Bag, holders);
    else if (typeof value === "function") words = `[function ${value.name}]`;
    else words = typeof value === "bigint" ? `${value}n` : value.toString();
    if (typeof words === "string") written += holders ? quote(words) : words;
  }

  write(root, undefined);
  return written.slice(0, limit + 1);
}
