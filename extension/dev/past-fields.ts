// Rewrites `node.firstChild` as `pastFields(node).firstChild`, for each property that a form has.
// `src/page/past-fields.ts` says why. For anything but a form that changes nothing, so no types are needed.

import { readFileSync } from "node:fs";
import { createRequire } from "node:module";

import { type AnyNode, parse } from "acorn";
import { full } from "acorn-walk";

const declarations = readFileSync(createRequire(import.meta.url).resolve("typescript/lib/lib.dom.d.ts"), "utf8");

function membersOf(name: string): string[] {
  const [, bases = "", body = ""] =
    new RegExp(`^interface ${name}(?: extends (.*))? \\{$([^]*?)^\\}`, "m").exec(declarations) ?? [];
  const own = body.match(/(?<=^ {4}(readonly |get )?)\w+(?=[(:<])/gm) ?? [];
  return [...own, ...bases.split(", ").filter(Boolean).flatMap(membersOf)];
}

/** Nothing reads a form's `length` or `name`, and arrays and items have those too. */
const PROPERTIES = new Set(membersOf("HTMLFormElement").filter((name) => name !== "length" && name !== "name"));

const isProperty = (key: AnyNode) => key.type === "Identifier" && PROPERTIES.has(key.name);

function hasOptionalLink(node: AnyNode): boolean {
  if (node.type === "MemberExpression") return node.optional || hasOptionalLink(node.object);
  return node.type === "CallExpression" && (node.optional || hasOptionalLink(node.callee));
}

export function readPastFields(code: string) {
  const program = parse(code, { ecmaVersion: "latest", preserveParens: true });
  const assigned = new Set<AnyNode>();
  full(program, (node) => {
    if (node.type === "AssignmentExpression") assigned.add(node.left);
    if (node.type === "UpdateExpression") assigned.add(node.argument);
  });

  const inserted = new Map<number, string>();
  const wrap = (owner: AnyNode, after: string) => {
    // The engine learns at each place what kind of object comes there, so a check in place costs next to nothing.
    const [open, close] =
      owner.type === "Identifier"
        ? [`(${owner.name}?.tabrelayIsForm ? pastFields(`, `) : ${owner.name})`]
        : ["pastFields(", ")"];
    inserted.set(owner.start, `${open}${inserted.get(owner.start) ?? ""}`);
    inserted.set(owner.end, `${close}${after}${inserted.get(owner.end) ?? ""}`);
  };
  full(program, (node) => {
    if (node.type === "MemberExpression" && !node.computed && isProperty(node.property) && !assigned.has(node)) {
      // The call would end an optional chain, so the chain is taken up again after it.
      if (node.object.type !== "Super") wrap(node.object, !node.optional && hasOptionalLink(node.object) ? "?" : "");
    } else if (node.type === "VariableDeclarator" && node.id.type === "ObjectPattern" && node.init) {
      if (node.id.properties.some((one) => one.type === "Property" && isProperty(one.key))) wrap(node.init, "");
    }
  });
  const places = [...inserted.keys()].sort((a, b) => a - b);
  return (
    places.map((at, nth) => code.slice(places[nth - 1], at) + inserted.get(at)).join("") + code.slice(places.at(-1))
  );
}
