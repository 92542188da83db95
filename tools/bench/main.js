// `node tools/bench/main.js [--write] [PART...]` measures what `./dev bench` has built.

import { readFileSync, writeFileSync } from "node:fs";
import { availableParallelism, cpus, loadavg, type } from "node:os";
import { parseArgs } from "node:util";
import { diff } from "./diff.js";
import { hour, routing, size, throughput } from "./core.js";
import { capacity, fanout, overload, gestures, imports, rest, typing } from "./page.js";
import { HEADING, line } from "./report.js";
import { held, scale } from "./scale.js";
import { withPage } from "./session.js";

const DOCUMENT = "docs/performance.md";
const PARTS = {
  routing,
  throughput,
  held,
  scale,
  fanout,
  capacity,
  overload,
  gestures,
  typing,
  imports,
  diff,
  hour,
  rest,
  size,
};

const { values, positionals } = parseArgs({
  options: { write: { type: "boolean" } },
  allowPositionals: true,
});
if (
  positionals.some((name) => !Object.hasOwn(PARTS, name)) ||
  (values.write && positionals.length)
) {
  console.error(`Usage: ./dev bench [--write | PART...]\nParts: ${Object.keys(PARTS).join(" ")}`);
  process.exit(2);
}

const load = loadavg()[0];
const lines = [HEADING];
console.log(HEADING);
for (const [name, part] of Object.entries(PARTS)) {
  if (positionals.length && !positionals.includes(name)) continue;
  try {
    for await (const row of part()) {
      lines.push(line(row));
      console.log(lines.at(-1));
    }
  } catch (error) {
    console.error(`The part "${name}" could not be measured:`, error);
    process.exitCode = 1;
  }
}

if (values.write && !process.exitCode) {
  const chromium = await withPage("", async (page) => page.context().browser()?.version());
  const machine =
    `Measured on ${new Date().toISOString().slice(0, 10)}: ${availableParallelism()} cores of ` +
    `${cpus()[0].model.trim()}, ${type()}, load average ${load.toFixed(1)} at the start, ` +
    `Node ${process.versions.node}, headless Chromium ${chromium}.`;
  const figures = `<!-- figures -->\n\n${lines.join("\n")}\n\n${machine}\n\n<!-- end -->`;
  const text = readFileSync(DOCUMENT, "utf8");
  writeFileSync(
    DOCUMENT,
    text.replace(/<!-- figures -->.*<!-- end -->/s, () => figures),
  );
}
