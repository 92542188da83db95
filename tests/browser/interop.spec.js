import { readFile } from "node:fs/promises";
import { inflateSync } from "node:zlib";
import { expect, test } from "@playwright/test";
import { choose, expectAccessible, expectQueues, link, node, open, queues } from "./helpers.js";

const definitions = {
  users: [{ name: "ada", password_hash: "s3cret-hash" }],
  vhosts: [{ name: "shop" }, { name: "lab" }],
  parameters: [
    { component: "shovel", vhost: "shop", name: "move", value: { uri: "amqp://ada:s3cret@far" } },
  ],
  exchanges: [{ name: "orders", vhost: "shop", type: "topic", durable: "true" }],
  queues: [
    { name: "café", vhost: "shop", arguments: { "x-origin": "amqp://ada:s3cret@far" } },
    { name: "trials", vhost: "lab" },
  ],
  bindings: [
    { source: "orders", vhost: "shop", destination: "café", routing_key: "eu.*" },
    { source: "orders", vhost: "shop", destination: "lost", routing_key: "#" },
  ],
};
const text = JSON.stringify(definitions, null, 2);

const report = (page) => page.getByRole("dialog", { name: "Import report" });

async function pick(page, content) {
  const chooser = page.waitForEvent("filechooser");
  await choose(page, "File", "Open a drawing or definitions");
  const file = { name: "definitions.json", mimeType: "application/json" };
  await (await chooser).setFiles({ ...file, buffer: Buffer.from(content) });
}

function drop(page, content) {
  return page.evaluate((content) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([content], "definitions.json"));
    document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
  }, content);
}

function paste(page, content) {
  return page.evaluate((content) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", content);
    document.body.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
  }, content);
}

/** As PowerShell's `>` saves it. */
function pickUtf16(page, content) {
  return pick(page, Buffer.from(`\ufeff${content.replaceAll("\n", "\r\n")}`, "utf16le"));
}

async function openExport(page, format) {
  await choose(page, "File", "Export definitions");
  const dialog = page.getByRole("dialog", { name: "Export" });
  await dialog.getByRole("button", { name: format, exact: true }).click();
  return dialog;
}

async function download(page, name) {
  const started = page.waitForEvent("download");
  await page.getByRole("button", { name, exact: true }).click();
  const file = await started;
  return { name: file.suggestedFilename(), bytes: await readFile(await file.path()) };
}

test.beforeEach(({ page }) => open(page, "#example/topic"));

for (const bring of [pick, drop, paste, pickUtf16]) {
  test(`definitions open by ${bring.name}`, async ({ page }) => {
    await bring(page, text);
    await expect(report(page)).toContainText("Imported 1 exchange, 1 queue and 2 bindings.");
    await page.getByRole("button", { name: "Show the drawing" }).click();
    await expect(node(page, "queue", "café")).toBeVisible();
  });
}

test("the report says what happened, and offers the other virtual hosts", async ({ page }) => {
  await drop(page, text);
  await expect(report(page).locator("section")).toHaveText([
    /A broker would refuse.*lost/,
    /Repaired.*durable/,
    /Not simulated.*Shovels/,
    /Removed as secrets.*Put back/,
  ]);
  await expect(report(page)).toContainText("2 ghosts");
  await expectAccessible(page);
  await page.getByLabel("Virtual host").focus();
  await page.getByLabel("Virtual host").selectOption("lab");
  await expect(report(page)).toContainText("Imported 1 queue.");
  await expect(page.getByLabel("Virtual host")).toBeFocused({ timeout: 1000 });
  await expectQueues(page, ["trials"]);
});

test("a clean file needs no report, and a link opens too", async ({ page }) => {
  const before = await link(page);
  await paste(page, '{"queues": [{"name": "only"}]}');
  await expect(page.getByText("Imported 1 queue.").first()).toBeVisible();
  await expect(report(page)).toHaveCount(0);
  await paste(page, `${page.url().split("#")[0]}${before}`);
  await expect.poll(() => link(page)).toBe(before);
});

test("bad JSON names its line and leaves the drawing alone", async ({ page }) => {
  const before = await link(page);
  await pick(page, '{"queues": [\n{"name": "q"},\n]}');
  await expect(page.getByText(/comma at line 3/).first()).toBeVisible();
  expect(await link(page)).toBe(before);
});

test("no secret reaches a link or storage", async ({ page }) => {
  await drop(page, text);
  await expect(report(page)).toBeVisible();
  const stored = () =>
    page.evaluate(() => JSON.stringify([localStorage, sessionStorage, history.state]));
  await expect.poll(stored).toContain("orders");
  const shared = inflateSync(Buffer.from((await link(page)).slice(4), "base64url")).toString();
  expect(shared).toContain("orders");
  expect(shared + (await stored())).not.toMatch(/s3cret|\bada\b|@far/);
});

test("a big file shows its progress, and its queues take messages", async ({ page }) => {
  await page.evaluate(() => {
    window.stages = new Set();
    const note = () => window.stages.add(document.querySelector(".opening label")?.textContent);
    new MutationObserver(note).observe(document.body, {
      subtree: true,
      childList: true,
      characterData: true,
    });
  });
  const many = Array.from({ length: 3000 }, (_, n) => ({
    name: `q${n}`,
    vhost: "/",
    durable: true,
  }));
  await pick(page, JSON.stringify({ queues: many }));
  await expect(page.getByText("Imported 3,000 queues.").first()).toBeVisible();
  await expect(page.getByRole("progressbar")).toHaveCount(0);
  expect(await page.evaluate(() => [...window.stages].filter(Boolean))).toEqual([
    "Reading…",
    "Laying out…",
    "Checking and drawing…",
  ]);
  await page.evaluate(() => window.playground.publish({ exchange: "", routing_key: "q2999" }));
  await expect.poll(async () => (await queues(page)).at(-1).ready).toBe(1);
});

for (const [format, file, line] of [
  ["Definitions", "definitions.json", '"routing_key": "*.garage.*"'],
  ["Python", "topology.py", 'channel.exchange_declare("home", "topic"'],
  ["Go", "topology.go", 'channel.ExchangeDeclare("home", "topic"'],
  ["Mermaid", "topology.mmd", "flowchart LR"],
]) {
  test(`${format} is previewed, copied and downloaded`, async ({ page, context }) => {
    await context.grantPermissions(["clipboard-read", "clipboard-write"]);
    const dialog = await openExport(page, format);
    await expect(dialog.getByLabel("Preview")).toContainText(line);
    const shown = await dialog.getByLabel("Preview").textContent();
    const { name, bytes } = await download(page, "Download");
    expect([name, bytes.toString()]).toEqual([file, shown]);
    await dialog.getByRole("button", { name: "Copy" }).click();
    await expect.poll(() => page.evaluate(() => navigator.clipboard.readText())).toBe(shown);
  });
}

test("definitions come with a caution about queues that exist", async ({ page }) => {
  const dialog = await openExport(page, "Definitions");
  await expect(dialog).toContainText("whole-broker file");
  await expect(dialog).toContainText("Existing queues keep their old arguments");
  await expectAccessible(page);
});

test("a picture downloads as SVG and PNG, whatever the names", async ({ page }) => {
  const file = JSON.stringify({ queues: [{ name: "</text><a> & \u0007" }] });
  await page.evaluate((file) => window.playground.open(file), file);
  await openExport(page, "Picture");
  const svg = (await download(page, "Download SVG")).bytes.toString();
  expect(svg).toContain("&lt;/text&gt;&lt;a&gt; &amp;");
  const { name, bytes } = await download(page, "Download PNG");
  expect([name, bytes.toString("latin1", 1, 4)]).toEqual(["topology.png", "PNG"]);
  expect(bytes.readUInt32BE(16)).toBe(2 * Number(svg.match(/width="(\d+)"/)[1]));
});

test("an export holds every virtual host, or only the one on show", async ({ page }) => {
  await drop(page, text);
  await report(page).getByRole("button", { name: "Close" }).click();
  await choose(page, "File", "Export");
  for (const format of ["Definitions", "Terraform"]) {
    await page.getByRole("button", { name: format }).click();
    await expect(page.getByLabel("Preview")).toContainText(/café.*trials|trials.*café/s);
  }
  await page.getByLabel("Every virtual host").uncheck();
  await expect(page.getByLabel("Preview")).toContainText("café");
  await expect(page.getByLabel("Preview")).not.toContainText("trials");
});
