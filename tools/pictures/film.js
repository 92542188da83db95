// `./dev picture` films the topic example for the README. The page's clock is stepped by hand, so
// the film is the same on a slow machine.

import { writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { chromium } from "@playwright/test";
import { PNG } from "pngjs";
import * as browsers from "../browsers.js";
import { host } from "../static-server.js";

const { GIFEncoder, nearestColorIndex, quantize } = createRequire(import.meta.url)("gifenc");

const OUTPUT = "docs/playground.gif";
const SIZE = { width: 1280, height: 760 };
const FRAME_MS = 80;
const FRAMES = 112;
const LAST_FRAME_MS = 1000;
const UNCHANGED = 255; // the palette's transparent entry

/** The pixels of each frame. */
async function film() {
  const site = await host(process.env.SITE_DIR ?? "dist");
  const browser = await chromium.launch(browsers.chromium);
  try {
    const page = await browser.newPage({ viewport: SIZE, serviceWorkers: "block" });
    await page.clock.install({ time: 0 });
    await page.goto(`${site.url}#example/topic`);
    const play = page.getByRole("button", { name: "Play", exact: true }).first();
    await play.waitFor();
    await page.clock.pauseAt(3_600_000);
    await play.dispatchEvent("click");
    const frames = [];
    while (frames.length < FRAMES) {
      await page.clock.runFor(FRAME_MS);
      frames.push(new Uint8Array(PNG.sync.read(await page.screenshot()).data));
    }
    return frames;
  } finally {
    await browser.close();
    site.close();
  }
}

/** @param {number} pixel */
const channels = (pixel) => [pixel & 255, (pixel >> 8) & 255, (pixel >> 16) & 255];

/**
 * The commonest colours go in exactly, because quantising tints the page's pale backgrounds.
 * @param {Uint8Array[]} frames
 */
function paletteFor(frames) {
  const sample = new Uint8Array(Buffer.concat(frames.filter((_, index) => index % 16 === 8)));
  /** @type {Map<number, number>} */
  const counts = new Map();
  for (const pixel of new Uint32Array(sample.buffer))
    counts.set(pixel, (counts.get(pixel) ?? 0) + 1);
  const commonest = [...counts].sort((a, b) => b[1] - a[1]).slice(0, 80);
  const exact = commonest.map(([pixel]) => channels(pixel));
  return [...exact, ...quantize(sample, UNCHANGED - exact.length)];
}

/**
 * One palette for the whole film, and in each frame only the pixels that changed.
 * @param {Uint8Array[]} frames
 */
function encode(frames) {
  const palette = paletteFor(frames);
  /** @type {Map<number, number>} */
  const entries = new Map();
  /** @param {number} pixel */
  const entryOf = (pixel) => {
    const entry = entries.get(pixel) ?? nearestColorIndex(palette, channels(pixel));
    entries.set(pixel, entry);
    return entry;
  };
  const gif = GIFEncoder();
  let before = new Uint8Array();
  frames.forEach((frame, index) => {
    const now = new Uint8Array(new Uint32Array(frame.buffer).map(entryOf));
    const changes = now.map((colour, at) => (colour === before[at] ? UNCHANGED : colour));
    gif.writeFrame(changes, SIZE.width, SIZE.height, {
      palette: index === 0 ? palette : undefined,
      delay: index === frames.length - 1 ? LAST_FRAME_MS : FRAME_MS,
      transparent: true,
      transparentIndex: UNCHANGED,
      dispose: 1, // leave the frame in place
    });
    before = now;
  });
  gif.finish();
  return gif.bytes();
}

const gif = encode(await film());
writeFileSync(OUTPUT, gif);
console.log(`${OUTPUT}: ${Math.round(gif.length / 1000)} KB`);
