// The steps that the manual's pictures show can still be followed.
import { readdirSync } from "node:fs";
import { expect, test } from "@playwright/test";

const FOLDER = new URL("../../tools/pictures/scenes/", import.meta.url);
test.use({ viewport: { width: 1280, height: 760 }, reducedMotion: "reduce" });

for (const file of readdirSync(FOLDER)) {
  for (const [name, scene] of Object.entries(await import(new URL(file, FOLDER).href))) {
    test(`the manual's scene ${name} plays to its end`, async ({ page }) => {
      await expect((await scene(page)) ?? page.getByRole("main")).toBeVisible();
    });
  }
}
