// A click does what the user aimed at, once, and the keyboard is enough.
import { expect, test } from "@playwright/test";
import {
  answer,
  centre,
  choose,
  expectQueues,
  link,
  node,
  open,
  openEmpty,
  saved,
  select,
  tab,
  type,
} from "./helpers.js";

const field = (page, label) => page.getByLabel(label, { exact: true });
const button = (page, name) => page.getByRole("button", { name, exact: true });
const summary = (page, text) => page.locator("summary", { hasText: text });

/** As slowly as a hand, so that the page is drawn between press and release. */
async function clickAt(page, locator, clickCount = 1) {
  await locator.scrollIntoViewIfNeeded();
  const { x, y } = await centre(locator);
  await page.mouse.click(x, y, { clickCount, delay: 120 });
}

async function openDrawing(page, drawing) {
  await open(page, "#example/topic");
  const text = JSON.stringify({ amqp_playground: 1, ...drawing });
  await page.evaluate((text) => window.playground.open(text), text);
}

test("a click lands although leaving a field moves its target", async ({ page }) => {
  await open(page, "#example/topic");
  await select(page, "queue", "lights");
  await summary(page, "Time and length limits").click();
  await type(field(page, "Most messages"), "3");
  const target = summary(page, "Dead letters");
  await target.scrollIntoViewIfNeeded();
  await clickAt(page, target);
  await expect(field(page, "Dead-letter key")).toBeVisible();
  await expect(page.getByRole("heading", { name: "In force" })).toBeAttached();

  await summary(page, "Dead letters").click();
  await type(field(page, "Most messages"), "a comma, and so a refusal of two lines");
  await clickAt(page, target);
  await expect(field(page, "Dead-letter key")).toBeVisible();
});

test("in a lesson, a click after typing never becomes Start over", async ({ page }) => {
  await open(page, "#lesson/topic");
  await button(page, "Step 4").click();
  await select(page, "queue", "garage");
  await page.getByRole("button", { name: "from home" }).click();
  await type(field(page, "Pattern"), "*.garage.#");
  await clickAt(page, button(page, "Hint"));
  await expect(page.locator(".course-hint")).toHaveCount(1);
  await clickAt(page, button(page, "Check my answer"), 2);
  await expect(page.locator(".course")).toContainText("That works.");
  await expect(button(page, "Step 4, right first time")).toHaveAttribute("aria-current", "step");
});

test("a double click does one thing, unless it is on something to repeat", async ({ page }) => {
  const exchanges = ["a", "b", "c"].map((name) => ({ kind: "exchange", name, type: "fanout" }));
  await openDrawing(page, { nodes: exchanges });
  await tab(page, "Check");
  await summary(page, "3 places").click();
  await clickAt(page, button(page, "Bind a new queue").first(), 2);
  await expectQueues(page, ["a.queue"]);

  await clickAt(page, button(page, "Share"), 2);
  await expect(page.getByRole("dialog")).toBeVisible();
  await page.keyboard.press("Escape");
  await clickAt(page, button(page, "Publish"), 2);
  await tab(page, "Why");
  await expect(page.locator(".why-title h2")).toHaveText("Message 2");
});

test("a number and Enter place that node, wherever the focus was", async ({ page }) => {
  await openEmpty(page);
  for (const [before, name] of [
    [() => {}, "first"],
    [() => tab(page, "Log"), "second"],
    [() => node(page, "queue", "first").focus(), "third"],
  ]) {
    await before();
    await page.keyboard.type("3\n");
    await answer(page, `${name}\n`);
    await expect(page.locator(".prompt")).toHaveCount(0);
  }
  await expectQueues(page, ["first", "second", "third"]);
});

test("the focus comes back when a prompt, a dialog or a button goes", async ({ page }) => {
  await open(page, "#example/topic");
  await node(page, "queue", "lights").focus();
  for (const last of ["Escape", "Enter"]) {
    await page.keyboard.press("Space");
    await page.keyboard.press("F2");
    await answer(page, "lights");
    await page.keyboard.press(last);
    await expect(node(page, "queue", "lights")).toBeFocused();
  }
  await button(page, "Help and shortcuts").press("Enter");
  await button(page, "Close").press("Enter");
  await expect(button(page, "Help and shortcuts")).toBeFocused();
  await choose(page, "File", "Recent drawings");
  await expect(page.getByRole("dialog")).toBeVisible();
  await page.keyboard.press("Escape");
  await expect(summary(page, "File")).toBeFocused();
  await button(page, "Delete").press("Enter");
  await expect(page.getByRole("tabpanel")).toBeFocused();
});

test("a list leaves Ctrl+Z to the drawing, and a checkbox keeps Backspace", async ({ page }) => {
  await open(page, "#example/topic");
  const before = await link(page);
  await select(page, "exchange", "home");
  await field(page, "Type").press("ArrowUp");
  expect(await link(page)).not.toBe(before);
  await page.keyboard.press("Control+z");
  expect(await link(page)).toBe(before);
  await summary(page, "Lifetime and access").click();
  await field(page, "Internal").press("Backspace");
  expect(await link(page)).toBe(before);
});

test("the outline finds the very name, and lists every connection", async ({ page }) => {
  const names = Array.from({ length: 45 }, (_, number) => `orders.${number}`);
  await openDrawing(page, {
    nodes: [
      { kind: "exchange", name: "old.orders", type: "direct" },
      { kind: "exchange", name: "orders", type: "direct" },
      ...names.map((name) => ({ kind: "queue", name })),
    ],
    bindings: names.map((name) => ({ source: "orders", destination: name, routing_key: name })),
  });
  expect((await saved(page)).bindings).toHaveLength(45);
  await button(page, "Find a node").click();
  await type(page.locator("#find-node"), "orders\n");
  await expect(field(page, "To exchange")).toHaveValue("orders");
  await button(page, "Upstream").click();
  await button(page, "Show more: 5 connections not listed").click();
  await expect(page.locator(".outline-wires li")).toHaveCount(45);
  await button(page, "Edit").last().click();
  await expect(field(page, "Binding key")).toHaveValue("orders.44");
});
