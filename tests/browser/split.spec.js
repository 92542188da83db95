// A first visit runs on the first part of the wasm while the rest is on its way.
import { expect, test } from "@playwright/test";
import { filesOf } from "../../tools/release.js";
import { isRestOfWasm } from "../../tools/size.js";
import { publish } from "./helpers.js";
import { enqueued, queueNames } from "./hosting.js";

const REST = "**/page-rest-*.wasm";

test.beforeEach(() => {
  const isSplit = filesOf(process.env.SITE_DIR).some(isRestOfWasm);
  test.skip(!isSplit, "this site's wasm is whole");
});

/** Holds the rest back. Returns how it was asked for, and what lets it through. */
async function withoutTheRest(page) {
  const asked = [];
  let arrive;
  const arrived = new Promise((resolve) => (arrive = resolve));
  await page.route(REST, (route) => {
    asked.push(route.request().resourceType());
    return arrived.then(() => route.continue());
  });
  return { asked, arrive };
}

for (const [width, height] of [
  [1440, 900],
  [390, 664],
]) {
  test(`the first part alone publishes and explains, at ${width} px`, async ({ page }) => {
    await page.setViewportSize({ width, height });
    const { asked } = await withoutTheRest(page);
    await page.goto("./");
    await queueNames(page);
    // A first visit plays the example.
    await expect.poll(() => page.evaluate(enqueued)).toEqual({ lights: 2, garage: 2 });
    await publish(page, "house.garage.light");
    await expect.poll(() => page.evaluate(enqueued)).toEqual({ lights: 3, garage: 3 });
    await publish(page, "House.attic.light ");
    await page.getByRole("group", { name: "queue lights" }).hover();
    await page.getByRole("tab", { name: "Why" }).click();
    await expect(page.getByRole("tabpanel")).toContainText("House.attic.light");
    await page.waitForTimeout(3000);
    expect(asked).toEqual(["fetch"]);
  });
}

test("what needs the rest is done once that has come", async ({ page }) => {
  const { asked, arrive } = await withoutTheRest(page);
  await page.goto("./");
  await queueNames(page);
  const clicked = page.getByRole("group", { name: "queue lights" }).click();
  await expect.poll(() => asked).toEqual(["fetch", "xhr"]);
  arrive();
  await clicked;
  await expect(page.getByRole("textbox", { name: "Name", exact: true })).toHaveValue("lights");
  await expect.poll(() => page.evaluate(enqueued)).toEqual({ lights: 2, garage: 2 });
  expect(asked).toHaveLength(2);
});

test("any other visit waits for both parts", async ({ page }) => {
  const { asked, arrive } = await withoutTheRest(page);
  await page.goto("./#lesson/topic");
  await page.waitForTimeout(1000);
  await expect(page.getByRole("status")).toHaveText("Loading…");
  arrive();
  await queueNames(page);
  expect(asked).toEqual(["fetch"]);
});

test("a failed download of the rest is tried again when it is needed", async ({ page }) => {
  await page.route(REST, (route) => route.abort(), { times: 1 });
  const failed = page.waitForEvent("requestfailed");
  await page.goto("./");
  await failed;
  await queueNames(page);
  await page.getByRole("group", { name: "queue lights" }).click();
  await expect(page.getByRole("textbox", { name: "Name", exact: true })).toHaveValue("lights");
});

test("if the rest is needed and cannot be had, the page says so", async ({ page }) => {
  await page.route(REST, (route) => route.fulfill({ status: 404 }));
  await page.goto("./");
  await queueNames(page);
  await page.getByRole("group", { name: "queue lights" }).click();
  await page.waitForTimeout(1000);
  await expect(page.getByRole("heading")).toHaveText("The playground could not load");
  await expect(page.locator("pre")).toContainText("404");
});
