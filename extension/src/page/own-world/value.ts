// Writes a script's result down.

/**
 * JSON where that is faithful, with words for what JSON lacks: cycles, nodes, errors, maps and functions.
 * @param limit The result is cut a little past this many characters.
 */
export default function describeValue(root: unknown, limit: number) {
  const ancestors: unknown[] = [];
  let budget = limit;
  const plain = (value: unknown): unknown => {
    if (budget-- < 0) return "…";
    if (typeof value === "bigint") return `${value}n`;
    if (typeof value === "function") return `[function ${value.name}]`;
    if (typeof value === "symbol" || (typeof value === "number" && !Number.isFinite(value))) return String(value);
    if (typeof value !== "object" || value === null) return value;
    if (ancestors.includes(value)) return "[circular]";
    if (Reflect.get(value, "window") === value) return "[window]";
    if (value instanceof Element)
      return new XMLSerializer()
        .serializeToString(value)
        .replace(/ xmlns="[^"]*"/, "")
        .slice(0, 1000);
    if (value instanceof Node) return value.textContent ?? value.nodeName;
    if (value instanceof Error || value instanceof RegExp) return String(value);
    if ("toJSON" in value && typeof value.toJSON === "function") return value.toJSON();
    ancestors.push(value);
    const copy =
      Symbol.iterator in value
        ? Array.from(value as Iterable<unknown>, plain)
        : Object.fromEntries(Object.entries(value).map(([key, item]) => [key, plain(item)]));
    ancestors.pop();
    return copy;
  };
  const copy = plain(root);
  return (typeof copy === "string" ? copy : JSON.stringify(copy)).slice(0, limit + 1);
}
