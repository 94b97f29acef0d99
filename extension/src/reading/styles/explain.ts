// An element's styles in words: each value, the declaration that gives it, and where that is written.

import type { PageElement } from "../../driver/element.ts";
import type { Declaration, Matched } from "../../driver/styles.ts";
import type { Computed } from "../../page/debug/styles.ts";
import { clip } from "../../result.ts";
import { type SourceMaps, shortAddress } from "../source-maps.ts";
import { Cascade, type Trace, variablesIn } from "./cascade.ts";

/** These are told of even if no rule sets them on the element itself. */
const ALWAYS = ["color", "font-size"];
const MOST_OVERRIDDEN = 3;
const MOST_VARIABLES = 6;
/** Past this column a sheet is minified, and its line alone would say little. */
const LONG_LINE = 200;

export const COMPILED_MARK = " (compiled)";

export class Styles {
  private constructor(
    readonly cascade: Cascade,
    readonly computed: Computed,
    readonly element: PageElement,
    readonly maps: SourceMaps,
  ) {}

  static async of(element: PageElement, matched: Matched, asked: string[], maps: SourceMaps) {
    const declared = matched.levels.flat().flatMap(({ name }) => (name.startsWith("--") ? [] : name));
    const computed = await element.ask("computedStyles", [...new Set([...asked, ...ALWAYS, ...declared])]);
    return new Styles(new Cascade(matched, computed.longhands, computed.flow), computed, element, maps);
  }

  /** The properties that the page's rules set on the element, the strongest first and each part once. */
  declared() {
    const own = this.cascade.own.filter(({ rule, name }) => rule.origin !== "browser" && !/^(--|all$)/.test(name));
    const told = new Set<string>();
    return [...own.map(({ name }) => name), ...ALWAYS].filter((name) => {
      const parts = this.cascade.partsOf(name).filter((part) => !told.has(part));
      for (const part of parts) told.add(part);
      return parts.length;
    });
  }

  isSet(name: string) {
    return this.cascade.partsOf(name).some((part) => this.cascade.trace(part).winner ?? this.computed.animations[part]);
  }

  /** A line with the property's value, and indented lines that say where that comes from. */
  async explain(name: string) {
    const parts = this.cascade.partsOf(name);
    if (!parts.length) return [`${brief(name)}: the browser knows no such property`];
    const traces = parts.map((part) => ({ part, ...this.cascade.trace(part) }));
    const groups = [...Map.groupBy(traces, ({ winner }) => winner).values()];
    const lines = [...new Set(parts.flatMap((part) => this.computed.animations[part] ?? []))].map(
      (animation) => `now changed by ${brief(animation)}`,
    );
    const winners = traces.map(({ winner }) => winner);
    for (const group of groups) {
      const [{ winner, level } = { level: 0 }] = group;
      if (!winner) {
        if (groups.length === 1) lines.push("no rule sets it");
        continue;
      }
      const which = groups.length > 1 && group.length <= 2 ? `${group.map(({ part }) => part).join(" and ")} ` : "";
      lines.push(`${which}${await this.#source({ winner, level })}`, ...(await this.#variables(winner, level)));
      const lost = [...new Set(group.flatMap(({ overridden }) => overridden))].filter(
        (one) => one.rule.origin !== "browser" && !winners.includes(one),
      );
      for (const one of lost.slice(0, MOST_OVERRIDDEN)) lines.push(`overrides ${await this.#written(one)}`);
      if (lost.length > MOST_OVERRIDDEN) lines.push(`overrides ${lost.length - MOST_OVERRIDDEN} more`);
    }
    const invalid = this.cascade.matched.levels[0]?.findLast((one) => !one.isValid && one.name === name);
    if (invalid) lines.push(`ignores, as it is not valid, ${await this.#written(invalid)}`);
    const value = brief(this.computed.values[name] ?? "") || (parts.length > 1 ? "(its parts differ)" : "(none)");
    return [`${brief(name)}: ${value}`, ...[...new Set(lines)].map((line) => `  ${line}`)];
  }

  async #source({ winner, level }: Required<Omit<Trace, "overridden">>) {
    return `${level ? "inherited from" : "set by"} ${await this.#written(winner)}`;
  }

  /** A variable is looked up from the element on which the declaration that uses it applies. */
  async #variables(declaration: Declaration, level: number) {
    const waiting = new Map(variablesIn(declaration.value).map((name) => [name, level]));
    const lines = [];
    for (const [name, from] of waiting) {
      if (lines.length === MOST_VARIABLES) break;
      const { winner, level: found } = this.cascade.trace(name, from);
      lines.push(`${brief(name)} is ${winner ? `set by ${await this.#written(winner)}` : "not set"}`);
      for (const inner of variablesIn(winner?.value ?? "")) if (!waiting.has(inner)) waiting.set(inner, found);
    }
    return lines;
  }

  async #written(declaration: Declaration) {
    const { name, value, important, rule } = declaration;
    const text = `{ ${brief(name)}: ${brief(value)}${important ? " !important" : ""} }`;
    // A system font, as on a button, has no value to show.
    if (rule.origin === "browser" && !value) return "the browser's own styles";
    if (rule.origin === "inline") return `a style attribute ${text}`;
    if (rule.origin === "attribute") return `an HTML attribute ${text}`;
    const place = rule.origin === "browser" ? "in the browser's own styles" : await this.#place(declaration);
    return `${brief(rule.heading)} ${text} ${place}`;
  }

  async #place({ rule: { sheet }, start }: Declaration) {
    const base = this.element.frame.url;
    const original =
      sheet?.mapUrl && sheet.keepsLines && start && (await this.maps.find(sheet.mapUrl, sheet.url || base, start));
    if (original) return `at ${brief(original.file, 300)}:${original.line}`;
    const file = brief(sheet?.compiledFrom ?? shortAddress(this.element.page, sheet?.url ?? ""), 300);
    if (!sheet || !file) return "in a style sheet that a script made";
    if (!start || !sheet.keepsLines) return `in ${file}`;
    const column = start.column > LONG_LINE ? `:${start.column + 1}` : "";
    return `at ${file}:${sheet.firstLine + start.line + 1}${column}${sheet.compiledFrom ? COMPILED_MARK : ""}`;
  }
}

/** The page's text on one line, so that it cannot pass for a line of the result. */
function brief(text: string, limit = 120) {
  return clip(text.replace(/\s+/g, " ").trim(), limit);
}
