import { expect, test } from "@playwright/test";
import { expectAccessible, open, openEmpty, queues, select, tab, type } from "./helpers.js";

const inVhost = (entries, more) => entries.map((entry) => ({ vhost: "/", ...more, ...entry }));
const definitions = {
  exchanges: inVhost([
    { name: "orders", type: "direct" },
    { name: "audit", type: "fanout" },
  ]),
  queues: inVhost([{ name: "billing" }, { name: "shipping" }, { name: "<b>mail</b>" }], {
    arguments: { "x-dead-letter-exchange": "failed" },
  }),
  bindings: inVhost(
    [
      { destination: "billing", routing_key: "paid" },
      { destination: "shipping", routing_key: "paid" },
      { destination: "<b>mail</b>", routing_key: "order.#" },
    ],
    { source: "orders", destination_type: "queue" },
  ),
};

async function openDrawing(page, drawing, panel) {
  await open(page, "#example/topic");
  await page.evaluate((text) => window.playground.open(text), JSON.stringify(drawing));
  await page.keyboard.press("Escape");
  await tab(page, panel);
}

const finding = (page, title) => page.locator(".finding", { hasText: title });
const cost = (page, name) => page.locator(".cost", { hasText: name });
const section = (page, title) =>
  page.locator(".capacity section", { has: page.getByRole("heading", { name: title }) });
const row = (scope, name) => scope.getByRole("row", { name });

async function enter(field, text) {
  await type(field, text);
  await field.press("Enter");
}

test("an empty canvas says what each panel is for", async ({ page }) => {
  await openEmpty(page);
  await tab(page, "Check");
  await expect(page.getByText("Nothing to check yet")).toBeVisible();
  await tab(page, "Capacity");
  await expect(page.getByText("No traffic yet")).toBeVisible();
});

test("the topic example has only a hint", async ({ page }) => {
  await open(page, "#example/topic");
  await tab(page, "Check");
  await expect(page.getByText("No mistakes found")).toBeVisible();
  await expect(page.locator(".finding.hint")).toContainText("house.backyard.irrigation");
});

test("repeats are one finding, one click fixes them, and undo takes it back", async ({ page }) => {
  await openDrawing(page, definitions, "Check");
  await expect(page.locator(".check-tally span")).toHaveText(["1 error", "1 warning", "1 hint"]);
  const lost = finding(page, "dead-letter exchange does not exist");
  await expect(lost).toContainText("<b>mail</b>");
  await lost.getByText("3 places").click();
  await expect(lost.locator(".case")).toHaveCount(3);
  await expectAccessible(page, ".panel");

  await lost.getByRole("button", { name: "Show" }).first().click();
  await lost.getByRole("button", { name: "Create it, with a queue (all 3)" }).click();
  await expect(lost).toHaveCount(0);
  expect((await queues(page)).map(({ name }) => name)).toContain("failed.queue");
  await page.keyboard.press("Control+z");
  await expect(lost).toHaveCount(1);
});

test("the capacity example shows its figures and their working", async ({ page }) => {
  await open(page, "#example/capacity");
  await tab(page, "Capacity");
  await expect(page.locator(".equation b")).toHaveText(["1,000", "200", "200,000"]);
  for (const [name, value, working] of [
    ["Network egress", "400 MB/s", "200,000/s delivered × 2 KB each"],
    ["In bits", "3.2 Gb/s", "× 8"],
    ["Fills the interface", "3.2 times over", "÷ 1 Gb/s"],
    ["Bodies, stored once", "2 MB/s", "1,000/s stored × 2 KB each"],
    ["Bodies, RabbitMQ's default", "400 MB/s", "200,000/s written"],
    ["Index writes", "200,000/s", "× 200 durable copies"],
    ["200 consumers", "1% wanted", "2,000/s wanted ÷ 200,000/s"],
  ]) {
    await expect(cost(page, name).locator("b")).toHaveText(value);
    await expect(cost(page, name)).toContainText(working);
  }
  await page.getByLabel("Interface speed").selectOption("10");
  await expect(cost(page, "Fills the interface").locator("b")).toHaveText("32%");
  await expectAccessible(page, ".panel");
});

test("what if moves only the costs that depend on it, and not the drawing", async ({ page }) => {
  await open(page, "#example/capacity");
  await tab(page, "Capacity");
  const whatIf = section(page, "What if");
  await enter(whatIf.getByLabel("Size in bytes", { exact: true }), "200");
  await expect(row(whatIf, "Network egress")).toContainText("40 MB/s");
  await expect(row(whatIf, "Index writes")).toHaveClass("same");
  await whatIf.getByLabel("Queues per message, in steps").press("ArrowRight");
  await expect(row(whatIf, "Index writes")).toContainText("400,000/s");
  await expect(page.locator(".equation b").last()).toHaveText("200,000");
  await whatIf.getByRole("button", { name: "Reset" }).click();
  await expect(whatIf.locator("tr.same")).toHaveCount(6);
});

test("converting the fanout to direct gives the figures that were promised", async ({ page }) => {
  await open(page, "#example/capacity");
  await tab(page, "Capacity");
  const offer = section(page, "were direct");
  await expect(row(offer, "Enqueues").locator("b")).toHaveText("2,000/s");
  await expect(offer).toContainText("changing every publisher");
  await offer.getByRole("button", { name: "Convert" }).click();
  await expect(page.locator(".equation b")).toHaveText(["1,000", "2", "2,000"]);
  await expect(offer).toHaveCount(0);
});

test("what if stays with its drawing, and queues alone take a rate", async ({ page }) => {
  await open(page, "#example/capacity");
  await tab(page, "Capacity");
  await enter(section(page, "What if").getByLabel("Rate a second", { exact: true }), "7");
  await page.getByRole("button", { name: "Convert to a direct exchange" }).click();
  await expect(row(section(page, "is now direct"), "Network egress")).toHaveClass("down");
  await page.evaluate(() => window.playground.open('{"queues":[{"name":"q"}]}'));
  await tab(page, "Capacity");
  await page.getByRole("button", { name: "Add traffic" }).click();
  await expect(section(page, "What if").getByLabel("Rate a second", { exact: true })).toHaveValue(
    "100",
  );
});

test("an import is costed from a typed rate", async ({ page }) => {
  await openDrawing(page, definitions, "Capacity");
  await enter(page.getByLabel("Messages a second"), "0");
  await expect(page.locator(".capacity").getByRole("alert")).toContainText("A rate is from");
  await enter(page.getByLabel("Messages a second"), "500");
  await page.getByRole("button", { name: "Add traffic" }).click();
  await expect(page.locator(".equation b")).toHaveText(["500", "1.5", "750"]);
  await expect(cost(page, "3 queues with no consumer")).toContainText("+750/s");
  await enter(page.locator(".source").getByLabel("Bytes each"), "4000");
  await expect(cost(page, "Network egress").locator("b")).toHaveText("3 MB/s");
});

test("any queue can become a stack, and its consumer can say what it wants", async ({ page }) => {
  await open(page, "#example/fanout");
  await select(page, "queue", "room0");
  await tab(page, "Inspect");
  await page.getByText("Many like this").click();
  await enter(page.getByLabel("Queues in the stack"), "49");
  await page.locator('[role="group"][aria-label^="consumer"] .name').first().click();
  await page.getByText("Wanted keys").click();
  await type(page.getByLabel("Keys it really wants"), "nothing");
  await tab(page, "Capacity");
  await expect(page.locator(".equation b").nth(1)).toHaveText("50");
  await expect(section(page, "Waste")).toContainText("0% wanted");
});
