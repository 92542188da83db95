// Puts the first screen, as the program itself draws it, and the styles into a built site's
// index.html, so that one small response shows it. www/first-picture.js does the rest.
// As a command: `node tools/first-picture/main.js FOLDER`.

import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { engineOf, inThread } from "./simulated-browser.js";

/** The stage's size for each way that a drawing flows. */
const STAGES = { wide: { width: 1060, height: 720 }, narrow: { width: 390, height: 480 } };

const site = process.argv[2] ?? "dist";
let page = readFileSync(join(site, "index.html"), "utf8");

for (const [name, size] of Object.entries(STAGES)) {
  const visit = { site, wasm: engineOf(site).wasm, hash: "#example/topic", ...size };
  const markup = await inThread(new URL("render.js", import.meta.url), visit);
  page = page.replace("</body>", () => `<template id="first-${name}">${markup}</template></body>`);
}

page = page.replace(/<link rel="stylesheet" href="([^"]+)"[^>]*>/g, (_, path) => {
  const styles = readFileSync(join(site, path), "utf8");
  rmSync(join(site, path));
  return `<style>${styles.replace(/\/\*.*?\*\/|^\s+/gms, "")}</style>`;
});
writeFileSync(join(site, "index.html"), page);
