// Writes `arguments.d.ts`: the type of each tool's arguments, from its definition.

import { readFileSync, readdirSync, writeFileSync } from "node:fs";

import { type Schema, schemaOf } from "../src/tools/args.ts";

function typeOf({ type, anyOf, enum: choices, items, properties, required = [] }: Schema): string {
  if (anyOf) return anyOf.map(typeOf).join(" | ");
  if (choices) return choices.map((choice) => JSON.stringify(choice)).join(" | ");
  if (items) return `(${typeOf(items)})[]`;
  if (!properties) return type === "integer" ? "number" : String(type);
  const fields = Object.entries(properties).map(
    ([name, schema]) => `${name}${required.includes(name) ? "" : "?"}: ${typeOf(schema)}`,
  );
  return `{ ${fields.join("; ")} }`;
}

const folder = new URL("../src/tools/definitions/", import.meta.url);
const tools = readdirSync(folder).map((file) => JSON.parse(readFileSync(new URL(file, folder), "utf8")));
const lines = tools.map((tool) => `  ${tool.name}: ${typeOf(schemaOf(tool))};`);
writeFileSync(new URL("arguments.d.ts", import.meta.url), `interface ToolArguments {\n${lines.join("\n")}\n}\n`);
