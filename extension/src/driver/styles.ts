// The style declarations that apply to an element and to its ancestors. The browser keeps track of style sheets for
// the debugger only while they are being asked for.

import type { Protocol } from "devtools-protocol";
import { ignore } from "../failure.ts";
import type { PageElement } from "./element.ts";
import { hearing } from "./listening.ts";

export interface Sheet {
  /** Empty for one that a script made. */
  url: string;
  mapUrl: string | undefined;
  /** The file from which Vite's development server compiled it. */
  compiledFrom: string | undefined;
  /** The line of its document on which it starts, counted from 0. */
  firstLine: number;
  /** Not so once a script has changed its rules. */
  keepsLines: boolean;
}

export interface Rule {
  origin: "browser" | "attribute" | "sheet" | "inline";
  /** Its selector, after the layers and conditions around it. */
  heading: string;
  /** The same for the rules of one cascade layer in one document or shadow tree. */
  layer: string;
  sheet?: Sheet;
}

export interface Declaration {
  name: string;
  value: string;
  important: boolean;
  isValid: boolean;
  rule: Rule;
  /** Counted from 0, within its sheet. */
  start?: { line: number; column: number };
}

export interface Matched {
  /** The element's declarations, then its parent's, and so on. Each list runs from weak to strong, but for `!important`. */
  levels: Declaration[][];
  /** The custom properties that are registered as not inherited. */
  uninherited: string[];
}

type SheetOf = (id: string | undefined) => Sheet | undefined;

export function matchedStyles(element: PageElement): Promise<Matched> {
  const { page, frame, backendNodeId } = element;
  const { tab } = page;
  const ask = async (added: Protocol.CSS.StyleSheetAddedEvent[]) => {
    await tab.send("DOM.getDocument", { depth: 0 }, frame.target);
    const [, { nodeIds }] = await Promise.all([
      tab.send("CSS.enable", undefined, frame.target),
      tab.send("DOM.pushNodesByBackendIdsToFrontend", { backendNodeIds: [backendNodeId] }, frame.target),
    ]);
    const answer = await tab.send("CSS.getMatchedStylesForNode", { nodeId: nodeIds[0] ?? 0 }, frame.target);
    const used = new Set(levelsOf(answer).flatMap(sheetIdsOf));
    const headers = added.map(({ header }) => header).filter(({ styleSheetId }) => used.has(styleSheetId));
    const sheets = new Map(
      await Promise.all(headers.map(async (one) => [one.styleSheetId, await sheetOf(element, one)] as const)),
    );
    return matchedOf(answer, (id) => sheets.get(id ?? ""));
  };
  return page
    .repeating(() => hearing(page, frame, "CSS.styleSheetAdded", ask))
    .finally(() => {
      for (const domain of ["CSS", "DOM"] as const)
        tab.send(`${domain}.disable`, undefined, frame.target).catch(ignore);
    });
}

type Level = Partial<Protocol.CSS.InheritedStyleEntry> & { attributesStyle?: Protocol.CSS.CSSStyle };

function levelsOf(answer: Protocol.CSS.GetMatchedStylesForNodeResponse): Level[] {
  return [answer, ...(answer.inherited ?? [])];
}

function sheetIdsOf({ matchedCSSRules = [] }: Level) {
  return matchedCSSRules.map(({ rule }) => rule.styleSheetId);
}

async function sheetOf({ page, frame }: PageElement, header: Protocol.CSS.CSSStyleSheetHeader): Promise<Sheet> {
  const {
    sourceURL,
    sourceMapURL,
    ownerNode: backendNodeId,
    isInline,
    isMutable,
    isConstructed,
    hasSourceURL,
  } = header;
  const owner = backendNodeId && (await page.send("DOM.describeNode", { backendNodeId }, frame).catch(ignore));
  const attributes = (owner && owner.node.attributes) || [];
  return {
    url: isConstructed && !hasSourceURL ? "" : sourceURL,
    mapUrl: sourceMapURL || undefined,
    compiledFrom: attributes.find((_, at) => at % 2 && attributes[at - 1] === "data-vite-dev-id"),
    firstLine: isInline && !hasSourceURL ? header.startLine : 0,
    keepsLines: !isMutable,
  };
}

function matchedOf(answer: Protocol.CSS.GetMatchedStylesForNodeResponse, sheetOf: SheetOf): Matched {
  const saysNo = ({ name, value }: Protocol.CSS.CSSProperty) => name === "inherits" && value === "false";
  const levels = levelsOf(answer).map(({ matchedCSSRules = [], attributesStyle, inlineStyle }) => {
    const ruled = matchedCSSRules.flatMap((match) => declarationsOf(match.rule.style, ruleOf(match, sheetOf)));
    return [
      ...ruled.filter(({ rule }) => rule.origin === "browser"),
      ...declarationsOf(attributesStyle, { origin: "attribute", heading: "", layer: "" }),
      ...ruled.filter(({ rule }) => rule.origin !== "browser"),
      ...declarationsOf(inlineStyle, { origin: "inline", heading: "", layer: "" }),
    ];
  });
  const uninherited = [
    ...(answer.cssPropertyRules ?? []).flatMap((one) =>
      one.style.cssProperties.some(saysNo) ? one.propertyName.text : [],
    ),
    ...(answer.cssPropertyRegistrations ?? []).flatMap((one) => (one.inherits ? [] : one.propertyName)),
  ];
  return { levels, uninherited };
}

function ruleOf({ rule, matchingSelectors }: Protocol.CSS.RuleMatch, sheetOf: SheetOf): Rule {
  const { selectorList, nestingSelectors = [], layers = [], media = [], containerQueries = [] } = rule;
  const matching = matchingSelectors.flatMap((at) => selectorList.selectors[at]?.text ?? []);
  const heading = [
    ...layers.map(({ text }) => `@layer ${text}`.trim()),
    ...media.map(({ text }) => `@media ${text}`),
    ...containerQueries.map(({ text }) => `@container ${text}`),
    ...nestingSelectors.toReversed(),
    // Declarations that stand directly in a nested condition have no selector of their own.
    ...(selectorList.selectors.length ? [matching.join(", ") || selectorList.text] : []),
  ];
  // The lowest Chrome does not say which tree a rule is from.
  const tree = "originTreeScopeNodeId" in rule ? rule.originTreeScopeNodeId : 0;
  return {
    origin: rule.origin === "user-agent" ? "browser" : "sheet",
    heading: heading.join(" "),
    layer: JSON.stringify([tree, layers.map(({ text, range, styleSheetId }) => text || [styleSheetId, range])]),
    sheet: sheetOf(rule.styleSheetId),
  };
}

function declarationsOf(style: Protocol.CSS.CSSStyle | undefined, rule: Rule): Declaration[] {
  const all = style?.cssProperties ?? [];
  // After the declarations as they are written, the browser lists what it made of them.
  const written = all.some(({ range }) => range) ? all.filter(({ range, disabled }) => range && !disabled) : all;
  return written.map(({ name, value, important = false, parsedOk = true, range }) => ({
    name: name.startsWith("--") ? name : name.toLowerCase(),
    value: value.replace(/\s*!\s*important\s*$/i, ""),
    important,
    isValid: parsedOk,
    rule,
    start: range && { line: range.startLine, column: range.startColumn },
  }));
}
