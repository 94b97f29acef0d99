// Which declaration gives a property its value. The browser lists the rules that match an element in the order of the
// cascade, but does not say which of their declarations wins.

import type { Declaration, Matched } from "../../driver/styles.ts";

export interface Flow {
  writingMode: string;
  direction: string;
}

export interface Trace {
  /** None if the property has its initial value. */
  winner?: Declaration;
  /** How many generations above the element the winner applies. */
  level: number;
  /** The declarations on that element that lost, the strongest first. */
  overridden: Declaration[];
}

const INHERITED = new RegExp(
  "^(-webkit-)?(font.*|color|color-scheme|(accent|caret)-color|line-(height|break)|(letter|word)-spacing|word-break|" +
    "text-(align.*|indent|transform|shadow|rendering|wrap.*|underline.*|emphasis.*|(fill|stroke).*|orientation|size-adjust)|" +
    "white-space.*|overflow-wrap|hyphen.*|tab-size|direction|writing-mode|visibility|cursor|pointer-events|interactivity|" +
    "list-style.*|quotes|orphans|widows|border-(collapse|.*spacing)|caption-side|empty-cells|fill.*|stroke.*|marker.*|" +
    "paint-order|image-rendering|scrollbar-color|user-select|tap-highlight-color|--.*)$",
);
const OUTSIDE_ALL = /^(--|direction$|unicode-bidi$)/;

export class Cascade {
  readonly #levels;

  /** @param longhands The longhands of each property that is declared or asked about. */
  constructor(
    readonly matched: Matched,
    readonly longhands: Record<string, string[]>,
    readonly flow: Flow,
  ) {
    this.#levels = matched.levels.map(strongestFirst);
  }

  /** The element's own valid declarations, the strongest first. */
  get own() {
    return this.#levels[0] ?? [];
  }

  /** What a property sets, with the sides of the page in place of those of the text's flow. */
  partsOf(name: string) {
    return (name.startsWith("--") ? [name] : (this.longhands[name] ?? [])).map((part) => physical(part, this.flow));
  }

  /** @param from How many generations above the element to begin. */
  trace(longhand: string, from = 0): Trace {
    const inherits = INHERITED.test(longhand) && !this.matched.uninherited.includes(longhand);
    const sets = ({ name }: Declaration) =>
      name === "all" ? !OUTSIDE_ALL.test(longhand) : this.partsOf(name).includes(longhand);
    let deferring: Trace | undefined;
    for (let level = from; level < this.#levels.length; level++) {
      const [winner, ...overridden] = withoutReverted(this.#levels[level]?.filter(sets) ?? []);
      const keyword = winner?.value.toLowerCase();
      const asksParent = keyword === "inherit" || (inherits && (!winner || keyword === "unset"));
      if (!asksParent) return winner ? { winner, level, overridden } : (deferring ?? { level: from, overridden });
      if (winner) deferring ??= { winner, level, overridden };
    }
    return deferring ?? { level: from, overridden: [] };
  }
}

/** `!important` turns the order of origins and of layers round, but not the order within a layer. */
function strongestFirst(declarations: Declaration[]) {
  const valid = declarations.filter(({ isValid }) => isValid);
  const important = valid.filter((one) => one.important);
  const from = (origin: string) => important.filter(({ rule }) => rule.origin === origin);
  const layers = [...Map.groupBy(from("sheet"), ({ rule }) => rule.layer).values()];
  return [
    ...[from("browser"), from("inline"), ...layers].flatMap((group) => group.toReversed()),
    ...valid.filter((one) => !one.important).toReversed(),
  ];
}

/** `revert` hands the property back to the browser's rules, and `revert-layer` to the layers below. */
function withoutReverted(contenders: Declaration[]): Declaration[] {
  const [first, ...rest] = contenders;
  const keyword = first?.value.toLowerCase();
  if (keyword === "revert") return rest.filter(({ rule }) => rule.origin === "browser");
  if (keyword !== "revert-layer") return contenders;
  return withoutReverted(
    rest.filter(({ rule }) => rule.layer !== first?.rule.layer || rule.origin !== first.rule.origin),
  );
}

function physical(longhand: string, { writingMode, direction }: Flow) {
  const isLevel = writingMode.startsWith("horizontal");
  const block = isLevel ? ["top", "bottom"] : writingMode.endsWith("rl") ? ["right", "left"] : ["left", "right"];
  const inline = isLevel ? ["left", "right"] : ["top", "bottom"];
  if ((direction === "rtl") !== (writingMode === "sideways-lr")) inline.reverse();
  const side = (axis: string, end: string) => (axis === "block" ? block : inline)[Number(end === "end")] ?? "";
  const isAcross = (axis: string) => (axis === "inline") === isLevel;
  return longhand
    .replace(/(?:^inset-)?(block|inline)-(start|end)/, (_, axis, end) => side(axis, end))
    .replace(/(block|inline)-size$/, (_, axis) => (isAcross(axis) ? "width" : "height"))
    .replace(/(?<=^overflow-)(block|inline)$/, (axis) => (isAcross(axis) ? "x" : "y"))
    .replace(/(start|end)-(start|end)(?=-radius)/, (_, first, second) => {
      const sides = [side("block", first), side("inline", second)];
      return (isLevel ? sides : sides.reverse()).join("-");
    });
}

/** The custom properties that a value uses. */
export function variablesIn(value: string) {
  return [...new Set(value.match(/(?<=var\(\s*)--[^\s,)]+/gi))];
}
