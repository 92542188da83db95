// For tests that need a host of their own, or the page as the first thing they check.
import { cpSync } from "node:fs";
import { test as base, expect } from "@playwright/test";
import { stampRelease } from "../../tools/release.js";
import { host } from "../../tools/static-server.js";
import { choose } from "./helpers.js";

/** `site` is a copy of the site under a subpath, which a test may change, release or take down. */
export const test = base.extend({
  // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from here
  site: async ({}, use, testInfo) => {
    const root = testInfo.outputPath("host");
    const folder = `${root}/courses/week 3`;
    cpSync(process.env.SITE_DIR, folder, { recursive: true });
    const release = () => stampRelease(folder);
    release();
    const { url, close } = await host(root);
    await use({ url: `${url}courses/week%203/`, folder, release, close });
    close();
  },
});

/** Runs in the page. */
export const enqueued = () =>
  Object.fromEntries(playground.queues().map((q) => [q.name, q.enqueued]));

/** Plays the topic example, which the page must be showing, and checks where its messages went. */
export async function playTopic(page) {
  await page.getByRole("button", { name: "Play", exact: true }).first().click();
  await expect.poll(() => page.evaluate(enqueued)).toEqual({ lights: 2, garage: 2 });
}

export async function queueNames(page) {
  await page.waitForFunction(() => window.playground);
  return page.evaluate(() =>
    playground
      .queues()
      .map(({ name }) => name)
      .sort(),
  );
}

/** Opens the Export dialog on a format, and returns its preview. */
export async function exportAs(page, format) {
  await choose(page, "File", "Export");
  await page.getByRole("button", { name: format, exact: true }).click();
  return page.getByLabel("Preview");
}
