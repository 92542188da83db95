// The tools module: when it is loaded, and what happens when it cannot be.
import { readFileSync } from "node:fs";
import { expect } from "@playwright/test";
import { filesOf } from "../../tools/release.js";
import { LATER } from "../../tools/size.js";
import { choose, expectAccessible, open, publish } from "./helpers.js";
import { exportAs, queueNames, test } from "./hosting.js";

const WASM = "tools/amqp-playground-tools_bg.wasm";

test("a first publish needs none of the files that are counted as later", async ({
  page,
  site,
}) => {
  const asked = [];
  page.on("request", (request) => asked.push(request.url().slice(site.url.length)));
  await page.goto(site.url);
  await publish(page, "house.attic.light");
  await expect(page.getByRole("tabpanel")).toContainText("house.attic.light");
  expect(asked).toContain("examples/topic.json");
  expect(asked.filter((path) => LATER.test(path))).toEqual([]);

  await expect(await exportAs(page, "Python")).toContainText("import pika");
  await page.getByRole("button", { name: "Go", exact: true }).click();
  await expect(page.getByLabel("Preview")).toContainText("package main");
  expect(asked.filter((path) => path === WASM)).toEqual([WASM]);
});

test("each wasm has only its own part", () => {
  const site = process.env.SITE_DIR;
  const wasms = filesOf(site).filter((path) => path.endsWith(".wasm"));
  const holding = (text) => wasms.filter((path) => readFileSync(`${site}/${path}`).includes(text));
  expect(holding("import pika")).toEqual([WASM]);
  expect(holding("Help and shortcuts")).toEqual([expect.not.stringMatching(WASM)]);
});

for (const file of ["tools/worker.js", "tools/amqp-playground-tools.js", WASM]) {
  test(`without ${file} an export says so, and can be tried again`, async ({ page, context }) => {
    await context.route(`**/${file}`, (route) => route.abort());
    await open(page, "#example/topic");
    await exportAs(page, "Python");
    await expect(page.getByRole("dialog").getByRole("alert")).toContainText("could not be loaded");
    await expect(page.getByRole("button", { name: "Download" })).toBeDisabled();
    await expectAccessible(page);
    await context.unrouteAll();
    await page.getByRole("button", { name: "Try again" }).click();
    await expect(page.getByLabel("Preview")).toContainText("import pika");
  });
}

test("closing the dialog ends a tool that is still at work", async ({ page, context }) => {
  await context.route(`**/${WASM}`, () => {});
  await open(page, "#example/topic");
  await choose(page, "File", "Export");
  const started = page.waitForEvent("worker");
  await page.getByRole("button", { name: "Mermaid" }).click();
  const ended = (await started).waitForEvent("close");
  await expect(page.getByRole("dialog")).toContainText("Writing…");
  await expect(page.getByRole("button", { name: "Mermaid" })).toBeFocused();
  await page.keyboard.press("Escape");
  await ended;
});

test("Cancel ends an opening that is still at work, and leaves the drawing", async ({
  page,
  context,
}) => {
  await context.route(`**/${WASM}`, () => {});
  await open(page, "#example/topic");
  await choose(page, "File", "Paste");
  await page.keyboard.type("rabbitmqadmin declare queue name=jobs");
  const started = page.waitForEvent("worker");
  await page.getByRole("button", { name: "Open", exact: true }).click();
  const ended = (await started).waitForEvent("close");
  await page.getByRole("button", { name: "Cancel" }).click();
  await ended;
  await expect(page.getByRole("progressbar")).toBeHidden();
  expect(await queueNames(page)).toEqual(["garage", "lights"]);
});
