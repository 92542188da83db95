// `node tools/pictures/main.js [NAME...]` takes the manual's pictures. Each export of a file in
// scenes/ sets up the picture of its name, in kebab case.

import { readdirSync } from "node:fs";
import { chromium } from "@playwright/test";
import * as browsers from "../browsers.js";
import { host } from "../static-server.js";

/**
 * Uses the page as a reader of the manual would. It may return the one part to picture.
 * @typedef {(page: import("@playwright/test").Page) => Promise<import("@playwright/test").Locator | void>} Scene
 */

const wanted = process.argv.slice(2);
const folder = new URL("scenes/", import.meta.url);
const site = await host(process.env.SITE_DIR ?? "dist");
const browser = await chromium.launch(browsers.chromium);
try {
  for (const file of readdirSync(folder)) {
    /** @type {Record<string, Scene>} */
    const scenes = await import(new URL(file, folder).href);
    for (const [exported, scene] of Object.entries(scenes)) {
      const name = exported.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`);
      if (wanted.length && !wanted.includes(name)) continue;
      const page = await browser.newPage({
        baseURL: site.url,
        viewport: { width: 1280, height: 760 },
        serviceWorkers: "block",
        reducedMotion: "reduce",
      });
      page.setDefaultTimeout(15_000);
      const subject = (await scene(page)) ?? page;
      await subject.screenshot({ path: `docs/pictures/${name}.png` });
      await page.close();
      console.log(`docs/pictures/${name}.png`);
    }
  }
} finally {
  await browser.close();
  site.close();
}
