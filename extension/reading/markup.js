// What the accessibility tree does not tell: which plain elements listen for clicks, the attributes that
// hint at a control's purpose, and file inputs that are hidden.

/**
 * @typedef {object} Markup
 * @property {Set<number | undefined>} clickable
 * @property {Map<number | undefined, Record<string, string>>} attributes
 * @property {{nodeId: number | undefined, frameId: string, label: string}[]} fileInputs
 */

const WANTED = new Set(["type", "placeholder", "name", "id", "title", "aria-label"]);
/** These listen on behalf of others. */
const DELEGATING = new Set(["HTML", "BODY", "LABEL", "#document"]);

/**
 * @param {import("../tabs/page.js").Page} page
 * @param {import("../tabs/debuggee.js").Target} target
 * @returns {Promise<Markup>}
 */
export async function readMarkup(page, target) {
  const { documents, strings } = await page.send("DOMSnapshot.captureSnapshot", { computedStyles: [] }, target);
  const string = (/** @type {number | undefined} */ index) => strings[index ?? -1] ?? "";
  /** @type {Markup} */
  const markup = { clickable: new Set(), attributes: new Map(), fileInputs: [] };
  for (const { nodes, frameId } of documents) {
    for (const index of nodes.isClickable?.index ?? []) {
      if (!DELEGATING.has(string(nodes.nodeName?.[index]))) markup.clickable.add(nodes.backendNodeId?.[index]);
    }
    nodes.attributes?.forEach((pairs, index) => {
      if (!pairs.length) return;
      const nodeId = nodes.backendNodeId?.[index];
      /** @type {Record<string, string>} */
      const attributes = {};
      for (let at = 0; at < pairs.length; at += 2) {
        if (WANTED.has(string(pairs[at]))) attributes[string(pairs[at])] = string(pairs[at + 1]);
      }
      markup.attributes.set(nodeId, attributes);
      if (attributes.type === "file" && string(nodes.nodeName?.[index]) === "INPUT") {
        const label = attributes["aria-label"] ?? attributes.name ?? attributes.id ?? "";
        markup.fileInputs.push({ nodeId, frameId: string(frameId), label });
      }
    });
  }
  return markup;
}
