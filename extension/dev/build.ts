// Bundles `src` into `dist`. The result is committed, so that building tabrelay needs only Rust, and `scripts/test`
// checks that it is fresh.

import { readFileSync, readdirSync, rmSync, writeFileSync, mkdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

import { type BuildOptions, build } from "esbuild";

import { readPastFields } from "./past-fields.ts";

const root = fileURLToPath(new URL("..", import.meta.url));
const MARK = "// Generated from extension/src by `npm run build`. Do not edit.";
const COMMON = {
  absWorkingDir: root,
  bundle: true,
  format: "esm",
  target: "chrome138",
  write: false,
} satisfies BuildOptions;

const filesIn = (folder: string) =>
  readdirSync(join(root, folder), { recursive: true, encoding: "utf8" })
    .map((path) => path.replaceAll("\\", "/"))
    .sort();

/** The files of `src/page` that have a default export. Each becomes one function, which the debugger runs in a page. */
const pageEntries = filesIn("src/page")
  .filter(
    (path) => path.endsWith(".ts") && /^export default /m.test(readFileSync(join(root, "src/page", path), "utf8")),
  )
  .map((path) => path.slice(0, -".ts".length));

const pages = pageEntries.map(async (entry) => {
  const isLibrary = entry === "index";
  // Nothing calls `pastFields` until the bundle is rewritten, so it is named here to be kept.
  const keep = isLibrary ? `import { pastFields } from "./src/page/past-fields.ts"; tabrelayEntry = pastFields;` : "";
  const { outputFiles } = await build({
    ...COMMON,
    stdin: { contents: `${keep} import run from "./src/page/${entry}.ts"; tabrelayEntry = run;`, resolveDir: root },
    inject: entry.startsWith("own-world/") ? [] : ["src/page/timers.ts", ...(isLibrary ? ["src/page/globals.ts"] : [])],
    outfile: `dist/page/${entry}.js`,
    banner: { js: `(function () {\n${MARK}\n"use strict";\nlet tabrelayEntry;` },
    footer: { js: "return tabrelayEntry.apply(undefined, arguments);\n})" },
  });
  return {
    outputFiles: outputFiles.map(({ path, text }) => ({ path, text: isLibrary ? readPastFields(text) : text })),
  };
});
/** Content scripts, which run when they are injected. */
const content = build({
  ...COMMON,
  format: "iife",
  entryPoints: filesIn("src/page/content").map((path) => `src/page/content/${path}`),
  outdir: "dist/content",
  banner: { js: MARK },
});
const own = build({
  ...COMMON,
  entryPoints: [
    "src/worker.ts",
    ...filesIn("static/ui").flatMap((path) => (path.endsWith(".html") ? `src/ui/${path.replace(/html$/, "ts")}` : [])),
  ],
  outdir: "dist",
  banner: { js: MARK },
  define: { PAGE_ENTRIES: JSON.stringify(pageEntries) },
  plugins: [
    {
      name: "build.js is written by build.rs",
      setup: (bundler) => bundler.onResolve({ filter: /\/build\.js$/ }, () => ({ path: "./build.js", external: true })),
    },
  ],
});

const outputs = (await Promise.all([own, content, ...pages])).flatMap(({ outputFiles }) => outputFiles);
const files = new Map(outputs.map(({ path, text }) => [path, text]));

/** The licences of the packages that are bundled. esbuild names each file that it takes in a comment. */
const packages = new Set(
  outputs.flatMap(({ text }) => text.match(/(?<=^\/\/ node_modules\/)(@[\w.-]+\/)?[\w.-]+/gm) ?? []),
);
const licences = [...packages].sort().map((name) => {
  const licence = filesIn(`node_modules/${name}`).find((path) => /^licen[cs]e/i.test(path));
  return `${name}\n\n${readFileSync(join(root, "node_modules", name, licence ?? "LICENSE"), "utf8")}`;
});
if (licences.length) files.set(join(root, "dist", "licences.txt"), licences.join("\n\n"));

// A file that has not changed is left alone, so that cargo does not build again for it.
mkdirSync(join(root, "dist"), { recursive: true });
for (const path of filesIn("dist")
  .map((name) => join(root, "dist", name))
  .filter((path) => /\.\w+$/.test(path))) {
  if (files.get(path) === readFileSync(path, "utf8")) files.delete(path);
  else rmSync(path);
}
for (const [path, text] of files) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
}
