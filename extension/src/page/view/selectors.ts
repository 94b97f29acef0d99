// Keys under which rules are filed, so that an element finds every rule that may match it. A key is a tag, `.class`,
// `#id`, `[attribute`, or `*`.

/** A name counts as far as it is spelled alike in a selector and in an attribute, whatever the case. */
const START = /^([a-z][\w-]*)?/i;

const startOf = (name: string) => START.exec(name)?.[0].toLowerCase() ?? "";

/**
 * For each selector of a list, a key that all its matches have. Those of pseudo-elements other than `::before` and
 * `::after` are left out.
 * @param selectors As the browser spells them in `selectorText`.
 */
export function subjectsOf(selectors: string) {
  let bare = selectors.replace(/\\([\da-f]{1,6} ?|[^])/gi, "%").replace(/"[^"]*"/g, "");
  for (let before; bare !== before;) bare = (before = bare).replace(/\([^()]*\)/g, "");
  return bare
    .replace(/\[([^\]~|^$*=]*)(\|(?!=))?[^\]]*\]/g, (_, name, hasNamespace) => (hasNamespace ? "" : `[${name}]`))
    .split(",")
    .flatMap((selector) => {
      const [, own = "", pseudo] = /([^ >+~|]*?)(?:::([\w-]+)[^ ]*)?$/.exec(selector) ?? [];
      const isGenerated = pseudo === "before" || pseudo === "after";
      return pseudo && !isGenerated ? [] : { key: keyOf(own), isGenerated };
    });
}

function keyOf(compound: string) {
  const [, mark, name = ""] = /([.#])(.*)/.exec(compound) ?? /(\[)(.*)/.exec(compound) ?? [];
  return mark ? mark + startOf(name) : startOf(compound) || "*";
}

/** The keys that an element has by one of its attributes. */
export function keysOfAttribute(name: string, value: string) {
  const classes = name === "class" ? value.split(/\s+/).map((one) => `.${startOf(one)}`) : [];
  return [`[${startOf(name)}`, ...(name === "id" ? [`#${startOf(value)}`] : classes)];
}
