// `./dev legibility [FILE...]` opens every example, and each file that is named, in a 1440 by 900
// window. It measures what the page shows, and keeps a picture of each in target/legibility/.

import { readFileSync } from "node:fs";
import { basename } from "node:path";
import { chromium } from "@playwright/test";
import * as browsers from "./browsers.js";
import { host } from "./static-server.js";

/** Up to this many nodes, names must be legible; up to this many bindings, keys too. */
const FEW = 30;
const LEAST_PX = 11;

/** Runs in the page. Sizes are in pixels on the screen. */
function measure() {
  /** @param {string} selector */
  const all = (selector) => [...document.querySelectorAll(`.stage ${selector}`)];
  const zoom = new DOMMatrix(getComputedStyle(all(".world")[0]).transform).a;
  /** @param {Element[]} texts */
  const smallest = (texts, scale = zoom) =>
    Math.min(...texts.map((text) => parseFloat(getComputedStyle(text).fontSize) * scale));
  /** @param {Element} element */
  const box = (element) => element.getBoundingClientRect();
  /** @type {(a: DOMRect, b: DOMRect) => boolean} */
  const overlap = (a, b) =>
    Math.min(a.right, b.right) - Math.max(a.left, b.left) > 2 &&
    Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 2;
  /** @type {<T>(items: T[], test: (a: T, b: T) => boolean) => number} */
  const pairs = (items, test) =>
    items.flatMap((a, at) => items.slice(0, at).filter((b) => test(a, b))).length;

  const groups = all(".group-name");
  if (groups.length) return { groups: groups.length, name: smallest(groups, 1) };

  const nodes = all(".node").map(box);
  const wires = all(".wire > path:first-child").map((element) => {
    const path = /** @type {SVGPathElement} */ (element);
    const [length, matrix] = [path.getTotalLength(), path.getScreenCTM() ?? undefined];
    const steps = Math.ceil(length / 12);
    const point = (/** @type {number} */ step) => path.getPointAtLength((length * step) / steps);
    return Array.from({ length: steps + 1 }, (_, step) =>
      DOMPoint.fromPoint(point(step)).matrixTransform(matrix),
    );
  });
  /** @type {(point: DOMPoint, node: DOMRect) => boolean} */
  const inside = ({ x, y }, node) =>
    x > node.left + 3 && x < node.right - 3 && y > node.top + 3 && y < node.bottom - 3;
  /** @type {(a: DOMPoint, b: DOMPoint, c: DOMPoint) => number} */
  const side = (a, b, c) => (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
  /** @type {(a: DOMPoint, b: DOMPoint) => boolean} */
  const near = (a, b) => Math.hypot(a.x - b.x, a.y - b.y) < 2;
  /** Lines that start or end together run together, and do not count as crossing.
   * @type {(one: DOMPoint[], other: DOMPoint[]) => boolean} */
  const cross = (one, other) =>
    !near(one[0], other[0]) &&
    !near(one[one.length - 1], other[other.length - 1]) &&
    one.slice(1).some((b, i) =>
      other.slice(1).some((d, j) => {
        const [a, c] = [one[i], other[j]];
        return side(a, b, c) * side(a, b, d) < 0 && side(c, d, a) * side(c, d, b) < 0;
      }),
    );
  const lines = all(".node .name span");
  return {
    nodes: nodes.length,
    keys: all(".label:not(.dead-letter, .alternate)").length,
    zoom,
    name: smallest(all(".node .name")),
    key: smallest(all(".label")),
    shortened: all(".node[data-full]").length,
    clipped: lines.filter((line) => line.scrollWidth > line.clientWidth + 1).length,
    overlaps: pairs([...nodes, ...all(":is(.label, .palette, .view-buttons)").map(box)], overlap),
    through: wires.filter((wire) => nodes.some((node) => wire.some((at) => inside(at, node))))
      .length,
    crossings: pairs(wires, cross),
  };
}

/** @param {ReturnType<typeof measure>} found */
function isLegible({ nodes = 0, keys = 0, name, key = Infinity, overlaps, through, clipped }) {
  const keysHold = keys > FEW || key >= LEAST_PX;
  return nodes > FEW || (name >= LEAST_PX && keysHold && !overlaps && !through && !clipped);
}

/** @type {{ name: string }[]} */
const examples = JSON.parse(readFileSync("www/examples/index.json", "utf8"));
const files = [
  ...examples.map(({ name }) => `www/examples/${name}.json`),
  ...process.argv.slice(2),
];
const site = await host(process.env.SITE_DIR ?? "dist");
const browser = await chromium.launch(browsers.chromium);
try {
  const viewport = { width: 1440, height: 900 };
  const page = await browser.newPage({ viewport, serviceWorkers: "block" });
  await page.goto(`${site.url}#example/direct`);
  await page.waitForFunction(() => "playground" in window);
  /** @type {Record<string, object>} */
  const table = {};
  for (const file of files) {
    const name = basename(file, ".json");
    try {
      await page.evaluate((text) => playground.open(text), readFileSync(file, "utf8"));
    } catch {
      console.log(`${name} does not open.`);
      continue;
    }
    await page.screenshot({ path: `target/legibility/${name}.png` });
    const found = await page.evaluate(measure);
    const sizes = Object.entries(found).filter(([, size]) => Number.isFinite(size));
    const rounded = sizes.map(([what, size]) => [what, Math.round(size * 100) / 100]);
    table[name] = { ...Object.fromEntries(rounded), legible: isLegible(found) };
    if (!isLegible(found)) process.exitCode = 1;
  }
  console.table(table);
} finally {
  await browser.close();
  site.close();
}
