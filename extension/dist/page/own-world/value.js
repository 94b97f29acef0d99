(function () {
// Generated from extension/src by `npm run build`. Do not edit.
"use strict";
let tabrelayEntry;

// src/page/own-world/value.ts
var DEEPEST = 100;
var INNER_ELEMENT_CHARS = 1e3;
var tagOf = (value) => ({}).toString.call(value).slice(8, -1);
var isNative = (one) => typeof one === "function" && /\[native code\] \}$/.test(tagOf.toString.call(one));
function quote(text) {
  const short = { '"': '\\"', "\\": "\\\\", "\n": "\\n", "\r": "\\r", "	": "\\t" };
  const escape = (char) => `${short[char] ?? `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`}`;
  return `"${text.replace(/["\\\p{Cc}\p{Cs}\p{Zl}\p{Zp}]/gu, escape)}"`;
}
function describeValue(root, limit, isLogged = false) {
  const mayRun = (code) => typeof code === "function" && (!isLogged || isNative(code));
  let written = "";
  function wordsFor(value, tag) {
    if (value.window === value) return "[window]";
    if (/Element$/.test(tag) && "outerHTML" in value) {
      if (isLogged) return `<${value.localName}>`;
      const html = `${value.outerHTML}`;
      if (value === root || html.length <= INNER_ELEMENT_CHARS) return html;
      return `${html.slice(0, INNER_ELEMENT_CHARS)}\u2026 [cut: this element has ${html.length} characters]`;
    }
    if (typeof value.nodeType === "number" && isNative(value.cloneNode))
      return `${isLogged ? value.nodeName : value.textContent ?? value.nodeName}`;
    if (tag === "Date") return isNaN(Number(value)) ? "Invalid Date" : value.toISOString();
    if (tag === "RegExp") return `${value}`;
    return /^(Promise|Weak(Map|Set|Ref))$/.test(tag) ? `[${tag}]` : void 0;
  }
  function read(value, key, { get }) {
    if (get && !mayRun(get)) return "[getter]";
    try {
      return value[key];
    } catch (error) {
      return `[threw ${error}]`;
    }
  }
  function* propertiesOf(value) {
    const met = { __proto__: null };
    let ownCount = 0;
    for (let at = value; at; at = Reflect.getPrototypeOf(at)) {
      if (at !== value && !Reflect.getPrototypeOf(at)) return;
      for (const key of Reflect.ownKeys(at)) {
        if (typeof key !== "string" || met[key]) continue;
        met[key] = true;
        const property = Reflect.getOwnPropertyDescriptor(at, key) ?? {};
        if (at === value ? !property.enumerable : !property.get || ownCount && !isNative(property.get)) continue;
        if (at === value) ownCount += 1;
        const item = read(value, key, property);
        if (item !== void 0) yield [key, item];
      }
    }
  }
  function* partsOfError(error) {
    yield ["error", error.message ? `${error.name}: ${error.message}` : `${error.name}`];
    for (const part of propertiesOf(error)) if (!/^(name|message|stack|cause|errors)$/.test(part[0])) yield part;
    for (const key of ["cause", "errors"]) if (error[key] !== void 0) yield [key, error[key]];
  }
  function* stylesOf(style) {
    for (const name of style) yield [name, style.getPropertyValue(name)];
  }
  function writeAll(brackets, parts, writeOne) {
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
  function writeObject(value, outer) {
    for (let holder = outer; holder; holder = holder.outer) if (holder.value === value) return "[circular]";
    const tag = tagOf(value);
    const words = wordsFor(value, tag);
    if (words !== void 0) return words;
    const holders = { value, outer, depth: (outer?.depth ?? 0) + 1 };
    if (holders.depth > DEEPEST) return "[cut: too deep]";
    const writeProperties = (parts) => writeAll("{}", parts, ([key, item]) => {
      written += `${quote(key)}:`;
      write(item, holders);
    });
    if (/^(Number|String|Boolean)$/.test(tag)) return write(value.valueOf(), holders);
    if (tag === "Error" || tag === "DOMException") {
      const [[, summary] = [], more] = partsOfError(value);
      return more ? writeProperties(partsOfError(value)) : `${summary}`;
    }
    if (tag === "Headers") return writeProperties(value);
    if (/^CSSStyle(Declaration|Properties)$/.test(tag))
      return writeProperties(stylesOf(value));
    const converts = !/^(Array|Map|Set)$/.test(tag) && mayRun(value.toJSON) && value.toJSON !== {}.toJSON;
    const converted = converts ? value.toJSON() : value;
    if (converted !== value) return typeof converted === "string" ? converted : write(converted, holders);
    if (isLogged && typeof value.next === "function" && value[Symbol.iterator]) return `[${tag}]`;
    if (!mayRun(value[Symbol.iterator])) return writeProperties(propertiesOf(value));
    writeAll("[]", value, (item) => write(item, holders));
  }
  function write(value, holders) {
    let words;
    if (value === null || value === void 0) written += "null";
    else if (typeof value === "boolean" || typeof value === "number" && value - value === 0) written += value;
    else if (typeof value === "object") words = writeObject(value, holders);
    else if (typeof value === "function") words = `[function ${value.name}]`;
    else words = typeof value === "bigint" ? `${value}n` : value.toString();
    if (typeof words === "string") written += holders ? quote(words) : words;
  }
  write(root, void 0);
  return written.slice(0, limit + 1);
}

// <stdin>
tabrelayEntry = describeValue;
return tabrelayEntry.apply(undefined, arguments);
})
