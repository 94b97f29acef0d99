// A document's visible text. The function is sent to the page as text.

/** Like `innerText`, which stops at shadow roots, but through the open ones. */
export function visibleText() {
  /** @type {Set<Node>} The elements with a shadow root or a slot at or below them. */
  const composed = new Set();
  /** @param {Document | ShadowRoot} root */
  const survey = (root) => {
    for (const element of root.querySelectorAll("*")) {
      if (element.shadowRoot) survey(element.shadowRoot);
      else if (!(element instanceof HTMLSlotElement)) continue;
      for (let /** @type {Node | null} */ node = element; node && !composed.has(node); node = node.parentNode)
        composed.add(node);
    }
  };
  /**
   * @param {Node} node
   * @returns {string}
   */
  const read = (node) => {
    if (node instanceof Text) return node.data.replace(/\s+/g, " ");
    if (!(node instanceof Element)) return "";
    const { display } = getComputedStyle(node);
    if (display !== "contents" && !node.checkVisibility({ visibilityProperty: true })) return "";
    if (node.localName === "br") return "\n";
    const slotted = node instanceof HTMLSlotElement ? node.assignedNodes() : [];
    const children = slotted.length ? slotted : [...(node.shadowRoot ?? node).childNodes];
    const body = node instanceof HTMLElement && !composed.has(node) ? node.innerText : children.map(read).join("");
    return /^(inline|contents)/.test(display) ? body : `\n${body}\n`;
  };
  survey(document);
  const root = document.body ?? document.documentElement;
  const body = root ? read(root) : "";
  return { title: document.title, url: location.href, body: body.replace(/\n(?:[ \t]*\n)+/g, "\n\n").trim() };
}
