// Tells a built site's service worker which files make up the release, and precompresses them.
// As a command: `node tools/release.js FOLDER`.

import { createHash } from "node:crypto";
import { readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join, sep } from "node:path";
import { brotliCompressSync } from "node:zlib";

const WORKER = "service-worker.js";
const DECLARATION = /^const RELEASE = .*$/m;
const STAMP = /(?<=<meta name="amqp-playground-release" content=")[^"]*/;

/** @param {string | Buffer} content */
const sha256 = (content) => createHash("sha256").update(content).digest("base64");

/**
 * The path of each file below a folder, sorted, without the precompressed copies.
 * @param {string} folder
 */
export function filesOf(folder) {
  return readdirSync(folder, { recursive: true, encoding: "utf8" })
    .filter((path) => !path.endsWith(".br") && statSync(join(folder, path)).isFile())
    .map((path) => path.replaceAll(sep, "/"))
    .sort();
}

/** @param {string} site */
function hashesOf(site) {
  return Object.fromEntries(
    filesOf(site)
      // Many hosts do not serve hidden files, and one missing file fails the whole download.
      .filter((path) => path !== WORKER && !/(^|\/)\./.test(path))
      .map((path) => [
        path === "index.html" ? "./" : path, // some hosts redirect the longer name
        `sha256-${sha256(readFileSync(join(site, path)))}`,
      ]),
  );
}

/** @param {string} site */
export function stampRelease(site) {
  const page = join(site, "index.html");
  const markup = readFileSync(page, "utf8");
  if (!STAMP.test(markup)) throw new Error("index.html has no place for the release's id");
  writeFileSync(page, markup.replace(STAMP, ""));
  const id = sha256(JSON.stringify(hashesOf(site))).slice(0, 16);
  writeFileSync(page, markup.replace(STAMP, id));
  const release = JSON.stringify({ id, files: hashesOf(site) });
  const worker = readFileSync(join(site, WORKER), "utf8");
  if (!DECLARATION.test(worker)) throw new Error(`${WORKER} does not declare RELEASE`);
  writeFileSync(
    join(site, WORKER),
    worker.replace(DECLARATION, () => `const RELEASE = ${release};`),
  );
}

/** @param {string} site */
function precompress(site) {
  for (const path of filesOf(site).filter((path) => /\.(wasm|js|html)$/.test(path))) {
    writeFileSync(join(site, `${path}.br`), brotliCompressSync(readFileSync(join(site, path))));
  }
}

if (process.argv[1] === import.meta.filename) {
  const site = process.argv[2] ?? "dist";
  stampRelease(site);
  precompress(site);
}
