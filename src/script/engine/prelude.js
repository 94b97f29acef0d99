// Gives a script its functions. `host` is mod.rs, and everything crosses to it as JSON or text.
(host, names, args) => {
  const { parse, stringify } = JSON;

  /** JSON would drop an undefined value, and a form would then be sent with a field left as it was. */
  function defined(key, value) {
    if (value === undefined || typeof value === "function" || Number.isNaN(value)) {
      const what = Array.isArray(this) ? `Value ${Number(key) + 1}` : `The value of ${stringify(key)}`;
      throw new TypeError(`${what} is ${typeof value === "function" ? "a function" : value}, so the step did not run.`);
    }
    return typeof value === "bigint" ? String(value) : value;
  }

  function step(name, values) {
    const refs = values.map((value) => (value?.line && value.ref) || value);
    const { value, error, outcome } = parse(host.step(name, stringify(refs, defined), new Error().stack));
    if (error === undefined) return value;
    throw Object.assign(new Error(error), { name: "StepError", outcome });
  }

  /** Objects keyed by header. A header that is blank or taken gets a number, so that no column is lost. */
  function records({ headers, rows }) {
    const keys = [];
    const width = rows.reduce((most, row) => Math.max(most, row.length), headers.length);
    for (let column = 0; column < width; column++) {
      const header = headers[column] || `Column ${column + 1}`;
      let key = header;
      for (let nth = 2; keys.includes(key); nth++) key = `${header} ${nth}`;
      keys.push(key);
    }
    return rows.map((row) => Object.fromEntries(keys.map((key, column) => [key, row[column] ?? ""])));
  }

  function shown(value) {
    if (typeof value !== "object" || value === null || value instanceof Error) return String(value).toWellFormed();
    return stringify(value, (_, item) => {
      if (item instanceof Map || item instanceof Set) return [...item];
      const lacksJson = typeof item === "bigint" || (typeof item === "number" && !Number.isFinite(item));
      return lacksJson || item instanceof RegExp || item instanceof Error ? String(item) : item;
    });
  }

  for (const name of names) globalThis[name] = (...values) => step(name, values);
  const print = (...values) => void host.print(values.map(shown).join(" "));
  Object.assign(globalThis, {
    args: parse(args),
    print,
    console: { log: print, info: print, warn: print, error: print, debug: print, table: print },
    js: (...values) =>
      step("js", typeof values[0] === "function" ? [`(${values[0]})(...${stringify(values.slice(1))})`] : values),
    table(...values) {
      const table = step("table", values);
      return table?.rows ? records(table) : table;
    },
  });

  /** Words what the script came to. Code with no `return` gives `{value}`, its last statement's. */
  return async (running, hasReturn) => {
    const value = await (hasReturn ? running : (await running).value);
    if (typeof value === "function") throw new ReferenceError("The code only makes a function, and never calls it.");
    host.finish(value === undefined ? undefined : shown(value));
  };
};
