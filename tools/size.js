// `node tools/size.js FOLDER` prints what a first visit downloads before its first publish works,
// and fails if that is too much.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { filesOf } from "./release.js";

const CEILING = 750_000;

/**
 * What comes on demand, or with the offline copy. Any other file counts, but for the rest of the wasm.
 * tests/browser/tools.spec.js holds that the page asks for none of these sooner.
 */
export const LATER =
  /^(tools\/|lessons\/|examples\/(?!(index|topic)\.json)|icons\/.*\.png|service-worker\.js)/;

/**
 * It comes right behind the first part. tests/browser/split.spec.js holds that a publish does not wait for it.
 * @param {string} path
 */
export const isRestOfWasm = (path) => path.startsWith("page-rest-");

/** @param {number} bytes */
const kilobytes = (bytes) => `${(bytes / 1000).toFixed(1)} KB`;

/**
 * Prints the gzipped size of each file or folder, and returns their sum.
 * @param {string} site
 * @param {string[]} paths
 * @param {string} when
 */
function report(site, paths, when) {
  /** @type {Map<string, number>} */
  const sizes = new Map();
  for (const path of paths) {
    const group = path.replace(/\/.*/, "/");
    const size = gzipSync(readFileSync(join(site, path)), { level: 9 }).length;
    sizes.set(group, (sizes.get(group) ?? 0) + size);
  }
  const total = [...sizes.values()].reduce((sum, size) => sum + size, 0);
  console.log(`${kilobytes(total).padStart(9)}  ${when}, gzipped`);
  for (const [group, size] of [...sizes].sort((a, b) => b[1] - a[1])) {
    console.log(`${kilobytes(size).padStart(13)}  ${group}`);
  }
  return total;
}

if (process.argv[1] === import.meta.filename) {
  const site = process.argv[2] ?? "dist";
  const later = filesOf(site).filter((path) => LATER.test(path) || isRestOfWasm(path));
  const first = filesOf(site).filter((path) => !later.includes(path));
  const total = report(site, first, "before the first publish");
  report(site, later, "later");
  if (!later.some(isRestOfWasm)) {
    console.error("The wasm was not split, so it cannot meet the ceiling. That needs Binaryen.");
    if (process.env.CI) process.exitCode = 1;
  } else if (total > CEILING) {
    console.error(`The first download is ${kilobytes(total - CEILING)} over its ceiling.`);
    process.exitCode = 1;
  }
}
