// The screens that work without the wasm: loading, failed to load, and crashed.
import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { expect, test } from "@playwright/test";
import { violations } from "./helpers.js";
import { enqueued, queueNames } from "./hosting.js";

test("something is on screen, in the chosen theme, before the wasm arrives", async ({ page }) => {
  await page.addInitScript(() => localStorage.setItem("amqp-playground.theme", "dark"));
  await page.route("**/*.wasm", () => {});
  await page.goto("./#example/fanout", { waitUntil: "domcontentloaded" });
  await expect(page.getByRole("status")).toHaveText("Loading…");
  await expect(page.locator(".splash")).toHaveCSS("color-scheme", "dark");
});

/** Opens the page with the wasm held back. Returns what lets it through. */
async function beforeTheWasm(page, route) {
  let arrive;
  const arrived = new Promise((resolve) => (arrive = resolve));
  await page.route("**/*.wasm", (route) => arrived.then(() => route.continue()));
  await page.goto(`./${route}`, { waitUntil: "domcontentloaded" });
  return async () => {
    arrive();
    await page.waitForFunction(() => window.playground);
  };
}

test("the first screen needs under 40 KB", async () => {
  const read = (path) => readFileSync(`${process.env.SITE_DIR}/${path}`, "utf8");
  const page = read("index.html");
  const blocking = [...page.matchAll(/<script src="([^"]+)"><|"stylesheet" href="([^"]+)"/g)];
  const files = [page, ...blocking.map(([, script, styles]) => read(script ?? styles))];
  expect(files.length).toBeGreaterThan(1);
  expect(files.reduce((sum, text) => sum + gzipSync(text).length, 0)).toBeLessThan(40_000);
});

for (const [width, height] of [
  [1440, 900],
  [1024, 640],
  [844, 390],
  [390, 664],
]) {
  test(`nothing jumps when the program takes over, at ${width} × ${height}`, async ({ page }) => {
    await page.setViewportSize({ width, height });
    const places = () =>
      page
        .locator(":is(.node, .stage, .publish, header):visible")
        .evaluateAll((all) =>
          all.map((part) => Object.values(part.getBoundingClientRect().toJSON()).map(Math.round)),
        );
    const arrive = await beforeTheWasm(page, "#example/topic");
    await expect(page.getByRole("group", { name: "queue lights" })).toBeVisible();
    const before = await places();
    await arrive();
    expect(await places()).toEqual(before);
  });
}

test("a key typed before the program arrives is kept, and typing goes on", async ({ page }) => {
  const arrive = await beforeTheWasm(page, "");
  const key = page.getByRole("textbox", { name: "Routing key" });
  await key.click();
  await page.keyboard.press("Control+a");
  await page.keyboard.type("house.att");
  await arrive();
  await page.keyboard.type("ic.light");
  await expect(key).toHaveValue("house.attic.light");
});

test("a message published before the program arrives is sent", async ({ page }) => {
  const arrive = await beforeTheWasm(page, "#example/topic");
  await page.getByRole("textbox", { name: "Routing key" }).click();
  await page.keyboard.press("Control+a");
  await page.keyboard.type("house.attic.light\n");
  await arrive();
  await expect.poll(() => page.evaluate(enqueued)).toEqual({ lights: 1, garage: 0 });
});

test("so is one for another exchange", async ({ page }) => {
  const arrive = await beforeTheWasm(page, "#example/topic");
  await expect(page.getByRole("combobox", { name: "Speed" })).toHaveValue("1");
  await page.getByRole("combobox", { name: "To exchange" }).selectOption({ label: "(default)" });
  await page.getByRole("textbox", { name: "Routing key" }).click();
  await page.keyboard.press("Control+a");
  await page.keyboard.type("garage\n");
  await arrive();
  await expect.poll(() => page.evaluate(enqueued)).toEqual({ lights: 0, garage: 1 });
});

test("a failed load says so, and can be tried again", async ({ page }) => {
  await page.route("**/*.wasm", (route) => route.abort());
  await page.goto("./#example/topic");
  await expect(page.getByRole("heading")).toHaveText("The playground could not load");
  expect(await violations(page)).toEqual([]);
  await page.unrouteAll();
  await page.getByRole("button", { name: "Try again" }).click();
  expect(await queueNames(page)).toEqual(["garage", "lights"]);
});

test("a crash offers the drawing back, and a reload starts empty", async ({ page }) => {
  await page.goto("./#example/topic");
  await queueNames(page);
  const detail = {
    message: "<b>oops</b>",
    drawing: readFileSync("www/examples/topic.json", "utf8"),
  };
  await page.evaluate(
    (detail) => dispatchEvent(new CustomEvent("playground-crash", { detail })),
    detail,
  );

  const screen = page.getByRole("alertdialog", { name: "The playground crashed" });
  await expect(screen).toContainText("<b>oops</b>");
  expect(await violations(page)).toEqual([]);
  const download = page.waitForEvent("download");
  await screen.getByRole("link", { name: "Download the drawing" }).click();
  expect(readFileSync(await (await download).path(), "utf8")).toBe(detail.drawing);

  const reloaded = page.waitForEvent("load");
  await screen.getByRole("button", { name: "Reload" }).click();
  await reloaded;
  expect(await queueNames(page)).toEqual([]);
});
