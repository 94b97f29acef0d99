// Reads a call's arguments by its tool's definition. Any client can reach the extension, so nothing is taken
// to be checked already.

import { Failure } from "../failure.ts";

/** The part of JSON Schema that the definitions use. */
export interface Schema {
  type?: string;
  anyOf?: Schema[];
  enum?: string[];
  minimum?: number;
  maximum?: number;
  items?: Schema;
  minItems?: number;
  maxItems?: number;
  properties?: Record<string, Schema>;
  required?: string[];
}

export interface Definition {
  name: string;
  inputSchema: Schema;
  tabrelay: {
    runsIn: string[];
    reads?: boolean | { unless?: string; actions?: string[] };
    relayTakes?: string[];
    relayGives?: Record<string, Schema>;
  };
}

/** Whether running this call changes nothing. */
export function isRead({ tabrelay: { reads = false } }: Definition, given: unknown) {
  if (typeof reads === "boolean") return reads;
  return reads.unless ? !Object(given)[reads.unless] : Boolean(reads.actions?.includes(Object(given).action));
}

/** A tool's arguments as they reach the browser. */
export function schemaOf({ inputSchema: { properties = {}, required = [] }, tabrelay }: Definition): Schema {
  const arrives = (name: string) => !tabrelay.relayTakes?.includes(name);
  const kept = Object.entries(properties).filter(([name]) => arrives(name));
  return {
    type: "object",
    properties: { ...Object.fromEntries(kept), ...tabrelay.relayGives },
    required: required.filter(arrives),
  };
}

/** The checked arguments, and a way to learn afterwards which of them the tool never looked at. */
export function readArguments(schema: Schema, given: unknown): { args: object; unread: () => string[] } {
  if (!isObject(given ?? {})) throw new Failure("Arguments must be a JSON object.");
  const fields = checkedFields(schema, given ?? {});
  const unread = new Set(Object.keys(fields));
  const args = new Proxy(fields, {
    get(_, name) {
      unread.delete(String(name));
      return Reflect.get(fields, name);
    },
  });
  return { args, unread: () => [...unread] };
}

/** An argument that is optional for the tool, but not for this use of it. */
export function needed<A, N extends keyof A & string>(args: A, name: N) {
  const value = args[name];
  if (value === undefined || value === null) throw new Failure(`This call needs the argument ${name}.`);
  return value;
}

/** A number that only this extension limits, so that the definition cannot. */
export function between<N extends string>(args: Record<N, number>, name: N, minimum: number, maximum: number): number {
  return checked({ type: "number", minimum, maximum }, args[name], name) as number;
}

function checkedFields({ properties = {}, required = [] }: Schema, given: unknown): Record<string, unknown> {
  const fields = given as Record<string, unknown>;
  const present = Object.entries(properties).filter(
    ([name]) => (fields[name] ?? null) !== null || required.includes(name),
  );
  return Object.fromEntries(present.map(([name, schema]) => [name, checked(schema, fields[name], name)]));
}

function checked(schema: Schema, value: unknown, name: string): unknown {
  if (!fits(schema, value)) throw new Failure(`The argument ${name} must be ${expected(schema)}.`);
  const { items, properties } = schema;
  if (items && Array.isArray(value)) return value.map((item: unknown) => checked(items, item, name));
  return properties ? checkedFields(schema, value) : value;
}

function fits(schema: Schema, value: unknown): boolean {
  const { type, anyOf, items, minimum = -Infinity, maximum = Infinity, minItems = 0, maxItems = Infinity } = schema;
  if (anyOf) return anyOf.some((option) => fits(option, value));
  if (schema.enum) return schema.enum.some((choice) => choice === value);
  if (items) {
    const sized = Array.isArray(value) && value.length >= minItems && value.length <= maxItems;
    return sized && value.every((item) => fits(items, item));
  }
  if (type === "number" || type === "integer") return typeof value === "number" && value >= minimum && value <= maximum;
  return type === "object" ? isObject(value) : typeof value === type;
}

function expected({ type, anyOf, enum: choices, items, minimum, maximum, minItems, maxItems }: Schema): string {
  if (anyOf) return anyOf.map(expected).join(", or ");
  if (choices) return `one of ${choices.join(", ")}`;
  if (items) return `an array of ${maxItems ? `${maxItems} ` : minItems ? `${minItems} or more ` : ""}${items.type}s`;
  if (maximum !== undefined) return `a number from ${minimum} to ${maximum}`;
  return type === "boolean" ? "true or false" : `${/^[io]/.test(type ?? "") ? "an" : "a"} ${type}`;
}

function isObject(value: unknown) {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}
