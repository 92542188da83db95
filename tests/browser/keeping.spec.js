import { readFile } from "node:fs/promises";
import { expect, test } from "@playwright/test";
import {
  answer,
  choose,
  expectAccessible,
  expectQueues,
  node,
  open,
  rename,
  type,
} from "./helpers.js";

const TWO_HOSTS = JSON.stringify({
  exchanges: [{ name: "orders", vhost: "shop", type: "topic", durable: "true" }],
  queues: [
    { name: "paid", vhost: "shop" },
    { name: "trials", vhost: "lab" },
  ],
});

function pick(page, content, name = "prod.json") {
  const file = { name, mimeType: "application/json", buffer: Buffer.from(content) };
  return page.getByLabel("File to open").setInputFiles(file);
}

async function recent(page) {
  await choose(page, "File", "Recent drawings");
  return page.getByRole("dialog").getByRole("listitem");
}

async function downloaded(page, start) {
  const started = page.waitForEvent("download");
  await start();
  return readFile(await (await started).path(), "utf8");
}

test.beforeEach(({ page }) => open(page, "#example/topic"));

test("a drawing that was deleted whole is under Recent drawings after a reload", async ({
  page,
}) => {
  await rename(page, "queue", "lights", "mine");
  await page.keyboard.press("ControlOrMeta+a");
  await page.keyboard.press("Delete");
  await expectQueues(page, []);
  await page.reload();
  await expect(page.getByText("Start with a producer")).toBeVisible();
  const entries = await recent(page);
  await expect(entries).toHaveText([/1 exchange, 2 queues and 2 bindings.*Just now/]);
  await expect(entries.locator(".thumbnail")).toBeVisible();
  await expectAccessible(page);
  await entries.locator(".menu-item").click();
  await expectQueues(page, ["mine", "garage"]);
});

test("an import keeps its vhosts, edits and report through a reload and a file", async ({
  page,
}) => {
  await pick(page, TWO_HOSTS);
  await page.getByRole("button", { name: "Show the drawing" }).click();
  await rename(page, "queue", "paid", "settled");
  await choose(page, "vhost shop", "lab");
  await rename(page, "queue", "trials", "tests");
  await page.reload();
  await expect(node(page, "queue", "tests")).toBeVisible();
  await choose(page, "vhost lab", "shop");
  await expectQueues(page, ["settled"]);
  await choose(page, "File", "Import report");
  await expect(page.getByRole("dialog")).toContainText(/Repaired.*durable/);
  await page.keyboard.press("Escape");

  const file = await downloaded(page, () => choose(page, "File", "Save as a file"));
  await choose(page, "File", "New drawing");
  await pick(page, file);
  await choose(page, "vhost shop", "lab");
  await expectQueues(page, ["tests"]);
  await expect(await recent(page)).toHaveText([/prod\.json.*2 vhosts, 1 exchange and 2 queues/]);
});

test("a file with nothing to draw, or in another form, leaves the drawing", async ({ page }) => {
  for (const [content, message] of [
    ['{"policies":[]}', "nothing to draw"],
    [Buffer.from("1f8b0800000000000003abae050043bfa6a302000000", "hex"), "gzip"],
  ]) {
    await pick(page, content);
    await expect(page.getByRole("alert")).toContainText(message);
    await expectQueues(page, ["lights", "garage"]);
  }
});

test("unsaved edits are shown as such until there is room", async ({ page }) => {
  await page.evaluate(() => {
    const { setItem } = Storage.prototype;
    window.makeRoom = () => (Storage.prototype.setItem = setItem);
    Storage.prototype.setItem = () => {
      throw new DOMException("full", "QuotaExceededError");
    };
  });
  await rename(page, "queue", "lights", "mine");
  await page.getByRole("button", { name: "Dismiss" }).click();
  await rename(page, "queue", "garage", "too");
  const unsaved = page.getByRole("button", { name: "Not saved" });
  await unsaved.click();
  await expect(page.getByRole("alert")).toContainText("storage is full");
  await page.evaluate(() => window.makeRoom());
  await unsaved.click();
  await expect(unsaved).toHaveCount(0);
  await expect(await recent(page)).toHaveCount(1);
});

test("a lesson's step and its edits come back after a reload", async ({ page }) => {
  await open(page, "#lesson/topic");
  await page.getByRole("button", { name: /^Step 5/ }).click();
  await page.locator(".label", { hasText: "#.lights" }).dblclick();
  await answer(page, "#.lamp");
  await page.keyboard.press("Enter");
  await page.reload();
  await expect(page.locator(".label", { hasText: "#.lamp" })).toBeVisible();
  await expect(page.getByRole("button", { name: /^Step 5/ })).toHaveAttribute("aria-current");
});

test("an exercise in the making outlives a reload and a lesson", async ({ page }) => {
  await choose(page, "Lessons", "Make an exercise");
  await page.getByLabel("Text", { exact: true }).click();
  await page.keyboard.type("Mend it");
  await rename(page, "queue", "lights", "broken");
  await page.reload();
  await expect(page.getByRole("region", { name: "Making a lesson" })).toBeVisible();
  await choose(page, "Lessons", "Producer, queue, consumer");
  await expect(page.getByRole("region", { name: "Lesson card" })).toBeVisible();
  await (await recent(page)).getByText("An exercise in the making").click();
  await expectQueues(page, ["broken", "garage"]);
  await expect(page.getByLabel("Text", { exact: true })).toHaveValue("Mend it");
  await page.getByRole("button", { name: "Back to my drawing" }).click();
  await expectQueues(page, ["lights", "garage"]);
});

test("leaving a reopened lesson keeps what was drawn since", async ({ page }) => {
  await rename(page, "queue", "lights", "before");
  await choose(page, "Lessons", "Make an exercise");
  await type(page.getByLabel("Text", { exact: true }), "Mend it\t");
  await page.getByRole("button", { name: "Back to my drawing" }).click();
  await rename(page, "queue", "before", "since");
  await (await recent(page)).getByText("An exercise in the making").click();
  await expectQueues(page, ["before", "garage"]);
  await page.getByRole("button", { name: "Back to my drawing" }).click();
  await expectQueues(page, ["since", "garage"]);
});
