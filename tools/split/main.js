// Splits a built site's wasm in two: what a first visit needs in order to publish, and the rest,
// which www/rest-of-wasm.js adds. As a command: `node tools/split/main.js FOLDER`.

import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { copyFileSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { extname, join } from "node:path";
import { engineOf, inThread } from "../first-picture/simulated-browser.js";

/** Our own code. The broker's crate counts as a library. */
const OURS = /^<?amqp_playground::|^(broker|topology)_/;
/** Comes first even where the rehearsal did not go, so that any message on any screen is served. */
const FIRST = [
  /^<?amqp_playground::(sim|explain|editor|document::wiring)::/,
  /^<?amqp_playground::ui::(clicks|dom|focus|handle|keyboard|typed|widgets)::/,
  /^<?amqp_playground::ui::(paint|panel|publish|resizer|stage|timeline|why)::/,
];

const FEATURES = ["bulk-memory", "nontrapping-float-to-int", "reference-types", "multivalue"].map(
  (feature) => `--enable-${feature}`,
);
/** Written by wasm-opt (www/index.html), before it drops the names. */
const SYMBOLS = "target/page.symbols";

const site = process.argv[2] ?? "dist";
const { script, wasm } = engineOf(site);

/** @type {(tool: string, ...options: string[]) => string} */
const binaryen = (tool, ...options) =>
  execFileSync(tool, [wasm, "--quiet", ...FEATURES, ...options], { maxBuffer: 1e8 }).toString();

/** Each function's name, by its number among those that the wasm defines. */
function readNames() {
  const imports = WebAssembly.Module.imports(new WebAssembly.Module(readFileSync(wasm)));
  const lines = readFileSync(SYMBOLS, "utf8").trim().split("\n");
  return lines
    .slice(imports.filter(({ kind }) => kind === "function").length)
    .map((line) => line.replace(/^\d+:/, ""));
}

/** @returns {Promise<number[]>} the functions that ran */
function rehearse() {
  const instrumented = "target/page-instrumented.wasm";
  binaryen("wasm-split", "--instrument", "-o", instrumented);
  const visit = { site, wasm: instrumented, hash: "", width: 1060, height: 720 };
  return inThread(new URL("rehearse.js", import.meta.url), visit);
}

/**
 * What ran and what is FIRST, with all the library code that those, the exports or a pointer can reach.
 * @param {number[]} ran
 */
function chooseFirst(ran) {
  const names = readNames();
  const graph = binaryen("wasm-opt", "--print-call-graph");
  /** @type {number[][]} */
  const callees = names.map(() => []);
  for (const [, from, to] of graph.matchAll(/"(\d+)" -> "(\d+)"/g)) callees[+from].push(+to);
  const entries = [...graph.matchAll(/"(\d+)" \[.*(rounded|gray)/g)].map(([, number]) => +number);

  /** @param {number} number */
  const isLibrary = (number) => !OURS.test(names[number]);
  const named = [...names.keys()].filter((number) => FIRST.some((it) => it.test(names[number])));
  const first = new Set([...ran, ...named, ...entries.filter(isLibrary)]);
  for (const caller of first) callees[caller].filter(isLibrary).forEach((it) => first.add(it));
  return [...first];
}

/**
 * Moves a file into the site, under a name that changes with its content.
 * @param {string} path
 * @param {string} stem
 */
function publish(path, stem) {
  const hash = createHash("sha256").update(readFileSync(path)).digest("hex").slice(0, 16);
  const name = `./${stem}-${hash}${extname(path)}`;
  copyFileSync(path, join(site, name));
  rmSync(path);
  return name;
}

/** @type {(path: string, pattern: RegExp, replacement: string) => void} */
function patch(path, pattern, replacement) {
  const text = readFileSync(path, "utf8");
  if (!pattern.test(text)) throw new Error(`${path} has no ${pattern}`);
  writeFileSync(path, text.replace(pattern, replacement));
}

const [list, first, rest] = ["first.txt", "first.wasm", "rest.wasm"].map(
  (it) => `target/page-${it}`,
);
writeFileSync(list, chooseFirst(await rehearse()).join("\n"));
binaryen("wasm-split", `--keep-funcs=@${list}`, "-o1", first, "-o2", rest);
rmSync(wasm);
// wasm-bindgen's script takes no imports but its own.
patch(script, /"[^"]+_bg\.js": import0,/, "$& placeholder: globalThis.standIns,");
const links = {
  "engine-js": `href="${publish(script, "page")}"`,
  "engine-wasm": `href="${publish(first, "page-first")}" data-rest="${publish(rest, "page-rest")}"`,
};
for (const [id, link] of Object.entries(links)) {
  patch(join(site, "index.html"), new RegExp(`(?<=id="${id}"[^>]* )href="[^"]+"`), link);
}
