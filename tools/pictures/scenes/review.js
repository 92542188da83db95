// The picture of docs/review-a-change.md.

import { readFileSync } from "node:fs";

const SHOP = "tests/node/definitions.json";

/** @type {import("../main.js").Scene} */
export async function reviewCompare(page) {
  await page.goto("#example/topic");
  await page.waitForFunction(() => Reflect.has(window, "playground"));
  const proposed = readFileSync(SHOP, "utf8").replace("order.*.paid", "order.us.paid");
  await page.evaluate((text) => Reflect.get(window, "playground").open(text), proposed);
  await page.getByText("File", { exact: true }).click();
  await page.getByText("Compare with…").click();
  await page.getByLabel("File to compare with").setInputFiles(SHOP);
  await page.getByRole("region", { name: "Changes" }).waitFor();
  await page.waitForTimeout(500);
}
