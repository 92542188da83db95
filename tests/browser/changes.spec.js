import { readFileSync } from "node:fs";
import { expect, test } from "@playwright/test";
import { choose, expectAccessible, fast, link, node, open, select, tab } from "./helpers.js";

const SHOP = readFileSync("tests/node/definitions.json", "utf8");

async function openShop(page, text = SHOP) {
  await open(page, "#example/topic");
  await page.evaluate((text) => window.playground.open(text), text);
}

test("a pinned expectation is saved, and named by the edit that breaks it", async ({ page }) => {
  await openShop(page);
  await fast(page);
  await page.evaluate(() =>
    window.playground.publish({ exchange: "orders", routing_key: "order.eu.paid" }),
  );
  await tab(page, "Why");
  await page.getByRole("button", { name: "Pin: this reaches exactly these queues" }).click();
  expect(await link(page)).toMatch(/^#v2\./);

  await select(page, "queue", "billing");
  await page.keyboard.press("Delete");
  await expect(page.getByRole("alert")).toContainText("order.eu.paid should reach billing");
  await tab(page, "Check");
  const pinned = page.getByRole("region", { name: "Expectations" });
  await expect(pinned).toContainText("1 of 1 expectation broken");
  await expectAccessible(page, ".expectations");
  await pinned.getByRole("button", { name: "Accept the change" }).click();
  await pinned.getByText("none broken").click();
  const saving = page.waitForEvent("download");
  await pinned.getByRole("button", { name: "Save as a file for CI" }).click();
  expect(JSON.parse(readFileSync(await (await saving).path(), "utf8"))).toEqual([
    { exchange: "orders", routing_key: "order.eu.paid", reaches: ["audit"] },
  ]);
});

test("a file is compared on one canvas, and a change plays before and after", async ({ page }) => {
  await openShop(
    page,
    SHOP.replace("order.*.paid", "order.us.paid").replaceAll("audit", "archive"),
  );
  const own = await link(page);
  await choose(page, "File", "Compare with…");
  const picking = page.waitForEvent("filechooser");
  await page.getByRole("button", { name: "Choose a file…" }).click();
  await (await picking).setFiles("tests/node/definitions.json");

  const changes = page.getByRole("region", { name: "Changes" });
  await expect(changes).toContainText("From definitions.json to your drawing");
  await expect(node(page, "queue", "audit")).toHaveClass(/removed/);
  await expect(node(page, "queue", "archive")).toHaveClass(/added/);
  await expectAccessible(page, ".changes");
  await changes.getByRole("button", { name: /^billing no longer gets/ }).click();
  await expect(node(page, "queue", "billing")).toHaveClass(/hit/);
  await expect(node(page, "queue", "archive")).toHaveClass(/hit/, { timeout: 10_000 });
  await expect(node(page, "queue", "billing")).not.toHaveClass(/hit/);

  await page.reload();
  await page.waitForFunction(() => window.playground);
  expect(await link(page)).toBe(own);
});

test("a drawing is compared with a link, with another broker and with how it was opened", async ({
  page,
}) => {
  await openShop(page, SHOP.replace("order.*.paid", "order.*"));
  const changes = page.getByRole("region", { name: "Changes" });
  const compare = async (choice, expected) => {
    await page.getByRole("dialog").getByRole("button", { name: choice, exact: true }).click();
    await expect(changes).toContainText(expected);
    await changes.getByRole("button", { name: "Close comparison" }).click();
    await choose(page, "File", "Compare with…");
  };
  const address = await link(page);
  await choose(page, "File", "Compare with…");
  await page.getByLabel("Link", { exact: true }).pressSequentially("#v1.cut\n");
  await expect(page.locator(".dialog-status")).toContainText("link");
  await page.keyboard.press("ControlOrMeta+a");
  await page.keyboard.insertText(address); // a link is pasted
  await compare("Compare", "No change of routing or settings");
  await compare("LavinMQ", "billing no longer gets order.");
  await page.keyboard.press("Escape");
  await select(page, "queue", "audit");
  await page.keyboard.press("Delete");
  await choose(page, "File", "Compare with…");
  await compare("The drawing as it was opened", "audit no longer gets");
});
