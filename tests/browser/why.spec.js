// The Why and Log panels, the routing table, and rewinding.
import { expect, test } from "@playwright/test";
import {
  expectAccessible,
  fast,
  node,
  open,
  play,
  printed,
  publish,
  queues,
  select,
  tab,
  type,
} from "./helpers.js";

const panel = (page) => page.getByRole("tabpanel");
const card = (page, queue) => panel(page).getByRole("article", { name: queue, exact: true });
const button = (page, name) => page.getByRole("button", { name, exact: true });
const enqueued = async (page) =>
  Object.fromEntries((await queues(page)).map((queue) => [queue.name, queue.enqueued]));

async function start(page, example) {
  await open(page, `#example/${example}`);
  await fast(page);
}

async function openDrawing(page, nodes, bindings) {
  await start(page, "topic");
  const drawing = JSON.stringify({ amqp_playground: 1, nodes, bindings });
  await page.evaluate((text) => window.playground.open(text), drawing);
}

test("a miss is lined up word by word, and its Try reaches the queue", async ({ page }) => {
  await start(page, "topic");
  await expect(panel(page)).toContainText("Where does a message go, and why?");
  await publish(page, "house.garage.door", "Open");
  await expect(panel(page)).toContainText("Routed to 1 of 2 queues.");
  await expect(card(page, "garage").getByRole("img", { name: "Reached" })).toBeVisible();
  const columns = card(page, "lights").locator(".why-column");
  await expect(columns).toHaveText(["housegarage#", "doorlight"]);
  await expect(card(page, "lights")).toContainText("the last word is door");

  const reasons = await page.evaluate(() =>
    window.playground.topology().explain({ exchange: "home", routing_key: "house.garage.door" }),
  );
  const shown = await card(page, "lights").locator(".why-step > p").textContent();
  expect(reasons[1].reason.replaceAll("`", "")).toContain(shown);

  await button(page, "Try house.garage.light").click();
  await expect(panel(page)).toContainText("Routed to both queues.");
  await expect.poll(() => enqueued(page)).toEqual({ garage: 2, lights: 1 });
});

test("Try supplies the headers that a binding wants", async ({ page }) => {
  await start(page, "headers");
  await publish(page, "");
  await expect(card(page, "sprinkler")).toContainText("sky is missing and soil is missing");
  await card(page, "sprinkler").getByRole("button").click();
  await expect(panel(page)).toContainText("Routed to both queues.");
});

test("an explanation keeps the topology of its moment", async ({ page }) => {
  await start(page, "topic");
  await publish(page, "house.garage.door");
  await expect.poll(() => enqueued(page)).toEqual({ garage: 1, lights: 0 });
  await select(page, "queue", "lights");
  await page.keyboard.press("Delete");
  await tab(page, "Why");
  await expect(panel(page)).toContainText("The topology has changed since.");
  await expect(card(page, "lights")).toContainText("#.light does not match");
  await expect(card(page, "lights").getByRole("button")).toHaveCount(0);
});

test("the log is filtered, and a click explains that message", async ({ page }) => {
  await start(page, "topic");
  await play(page);
  await expect(panel(page)).toContainText("Message 5");
  await tab(page, "Log");
  await button(page, "Problems").click();
  await type(panel(page).getByRole("searchbox"), "lost");
  await expect(panel(page).getByRole("listitem")).toHaveCount(2);
  await panel(page).getByRole("listitem").last().click();
  await expect(panel(page)).toContainText("house.backyard.irrigation");
  await expect(panel(page)).toContainText("Reached no queue.");
  await expect(node(page, "queue", "lights")).toHaveClass(/dim/);
  await button(page, "Show latest").click();
  await expect(panel(page)).toContainText("Message 5");
});

test("a dead letter has its own routing, and a loss says what to do", async ({ page }) => {
  const expiring = { "x-message-ttl": 100, "x-dead-letter-exchange": "home" };
  await openDrawing(
    page,
    [
      { kind: "exchange", name: "home", type: "direct", at: [0, 0] },
      { kind: "queue", name: "work", at: [300, 0], arguments: expiring },
    ],
    [{ source: "home", destination: "work", routing_key: "job" }],
  );
  await publish(page, "job", "Sweep");
  await expect(panel(page)).toContainText("Dead-lettered by work to home, because it expired");
  await expect(card(page, "work")).toContainText("already died in work");
  await expect(panel(page).locator(".why-loss")).toContainText("have a consumer reject");
  await panel(page).getByText("Body and properties").click();
  await expect(panel(page).getByText("expired in work, 1 time")).toBeVisible();
  await button(page, "As sent").click();
  await expect(panel(page)).toContainText("Routed to the only queue.");
});

test("a thousand queues are grouped, nearest miss first, and searched", async ({ page }) => {
  const names = Array.from({ length: 1000 }, (_, number) => `room${number}`);
  await openDrawing(
    page,
    [
      { kind: "exchange", name: "home", type: "direct", at: [0, 0] },
      ...names.map((name, place) => ({ kind: "queue", name, at: [400, place * 100] })),
    ],
    names.map((name) => ({ source: "home", destination: name, routing_key: name })),
  );
  await publish(page, "Room731");
  const cards = panel(page).getByRole("article");
  await expect(cards).toHaveCount(1);
  await expect(panel(page)).toContainText("999 queues: no match in home.");
  await expect(cards.first()).toContainText("differ only in letter case");
  await type(panel(page).getByRole("searchbox"), "m404");
  await expect(cards.getByRole("heading")).toHaveText(["room404"]);
});

test("the table opens reasons, and marks what another type changes", async ({ page }) => {
  await start(page, "topic");
  await button(page, "Routing table and what if").click();
  await button(page, "house.garage.door misses lights").click();
  await expect(card(page, "lights")).toContainText("the last word is door");
  await button(page, "fanout").click();
  await expect(panel(page).getByRole("button", { name: ", changed" })).toHaveCount(6);
  await expect(card(page, "lights")).toContainText("never reads the key");
  await button(page, "Replay").click();
  await expect.poll(() => enqueued(page)).toEqual({ garage: 5, lights: 5 });
});

test("a topic exchange shows its overlaps, and a pattern what it catches", async ({ page }) => {
  await start(page, "topic");
  await select(page, "exchange", "home");
  await expect(panel(page)).toContainText("house.garage.light reaches both lights and garage");
  await page.getByRole("main").getByText("#.light", { exact: true }).first().click();
  await expect(panel(page)).toContainText("Catches 2 of 5 saved keys");
  await type(panel(page).getByRole("textbox").first(), "house.garage.#");
  await expect(panel(page)).toContainText("Catches 3 of 5 saved keys");
  await expect(panel(page)).toContainText("Would just miss");
});

async function everything(page) {
  return {
    time: await page.locator(".time.now").textContent(),
    queues: await queues(page),
    lines: [await printed(page, "light actuator"), await printed(page, "garage actuator")],
    house: await page.locator("svg[viewBox='0 0 340 190']").innerHTML(),
    panel: await panel(page).textContent(),
  };
}

test("stepping back shows each moment exactly as it was", async ({ page }) => {
  await start(page, "topic");
  const moments = [];
  for (let step = 0; step < 8; step++) {
    await button(page, "Step forward").click();
    moments.push(await everything(page));
  }
  expect(moments.at(-1).house).not.toEqual(moments[0].house);
  expect(moments.at(-1).queues).not.toEqual(moments[0].queues);
  for (const moment of moments.toReversed().slice(1)) {
    await page.keyboard.press(",");
    await expect.poll(() => everything(page)).toEqual(moment);
  }
});

test("publishing after a rewind branches, and the old future is gone", async ({ page }) => {
  await start(page, "topic");
  await publish(page, "house.room1.light", "On");
  await expect.poll(() => printed(page, "light actuator")).toHaveLength(1);
  await publish(page, "house.garage.door", "Open");
  await expect.poll(() => printed(page, "garage actuator")).toHaveLength(1);
  await page.getByLabel("Moment").fill("0");
  await expect.poll(() => enqueued(page)).toEqual({ garage: 0, lights: 0 });
  await publish(page, "house.attic.light", "Off");
  await expect.poll(() => enqueued(page)).toEqual({ garage: 0, lights: 2 });
  await tab(page, "Log");
  await expect(panel(page)).toContainText("house.attic.light");
  await expect(panel(page)).not.toContainText("house.garage.door");
});

for (const colorScheme of ["light", "dark"]) {
  test(`the panels have no accessibility violations when ${colorScheme}`, async ({ page }) => {
    await page.emulateMedia({ colorScheme });
    await start(page, "topic");
    await publish(page, "house.garage.door");
    await button(page, "Routing table and what if").click();
    await button(page, "direct").click();
    await expect(panel(page)).toContainText("Journey");
    await expectAccessible(page, "[role=tabpanel]");
    await tab(page, "Log");
    await expectAccessible(page, "[role=tabpanel]");
  });
}
