// Large topologies, the room that the drawing gets, and small screens.
import { expect, test } from "@playwright/test";
import { expectAccessible, expectQueues, link, node, open, queues, tab } from "./helpers.js";

const button = (page, name) => page.getByRole("button", { name, exact: true });
const panel = (page) => page.getByRole("tabpanel");

/** Twelve services of sixteen queues. A policy sends the failures of one to a parking queue. */
async function openLarge(page) {
  const file = { exchanges: [{ name: "dead", type: "fanout" }], queues: [{ name: "parked" }] };
  file.bindings = [{ source: "dead", destination: "parked", destination_type: "queue" }];
  for (let service = 0; service < 12; service++) {
    const source = `service${service}`;
    file.exchanges.push({ name: source, type: "topic" });
    for (let job = 0; job < 16; job++) {
      const destination = `${source}.job${job}`;
      file.queues.push({ name: destination, arguments: { "x-message-ttl": 1000 * (job + 1) } });
      const routing_key = `s${service}.j${job}.#`;
      file.bindings.push({ source, destination, destination_type: "queue", routing_key });
    }
  }
  const definition = { "dead-letter-exchange": "dead" };
  file.policies = [{ name: "park", pattern: "^service7", "apply-to": "queues", definition }];
  await open(page, "#example/direct");
  await page.evaluate((text) => window.playground.open(text), JSON.stringify(file));
}

test("a large import opens on a summary and groups, and a queue is three gestures away", async ({
  page,
}) => {
  await openLarge(page);
  await expect(button(page, "193 queues")).toBeVisible();
  await expect(panel(page)).toContainText("Busiest exchanges");
  await expectAccessible(page);
  await page.locator(".group", { hasText: "service3" }).click();
  await expect(node(page, "queue", "service3.job15")).toBeInViewport();
  await button(page, "Back").click();

  await page.getByRole("searchbox").click();
  await page.keyboard.type("service7.job9");
  await page.keyboard.press("Enter");
  await expect(page.locator(".node .name")).toHaveText([
    "dead",
    "service7",
    "parked",
    "service7.job9",
  ]);
  await expect(panel(page)).toContainText("service7 sends it what matches s7.j9.#");
  await expect(panel(page)).toContainText("goes to dead, and on to parked");
});

test("a search takes a key, and the table sorts, filters and follows the selection", async ({
  page,
}) => {
  await openLarge(page);
  await page.getByRole("searchbox").click();
  await page.keyboard.type("s2.j5.created\n");
  await expect(panel(page)).toContainText("service2 would reach service2.job5");
  await expect(page.locator(".node .name")).toHaveText(["service2", "service2.job5"]);

  await page.keyboard.press("ControlOrMeta+a");
  await page.keyboard.type("service7");
  await button(page, "Queues").click();
  await button(page, "TTL").click();
  await button(page, "TTL").click();
  const first = panel(page).locator("tbody tr").first();
  await expect(first.locator("> *")).toHaveText([
    "service7.job15",
    "classic",
    "1",
    "16 s",
    "dead",
    "park",
  ]);
  await first.click();
  await expect(node(page, "queue", "service7.job15")).toHaveClass(/selected/);
  await expectAccessible(page, "[role=tabpanel]");
  await node(page, "exchange", "service7").click();
  await expect(panel(page).locator("tr.selected")).toContainText("topic");
});

test("the panel resizes and closes, and the dock is one row", async ({ page }) => {
  await open(page, "#example/topic");
  const width = async () => (await page.locator(".stage").boundingBox()).width;
  expect((await page.locator(".dock").boundingBox()).height).toBeLessThan(64);
  const before = await width();
  await page.mouse.move(before + 2, 400);
  await page.mouse.down();
  await page.mouse.move(before - 100, 400, { steps: 2 });
  await page.mouse.up();
  await expect.poll(width).toBe(before - 100);
  await button(page, "Close the panel").click();
  await expect.poll(width).toBeGreaterThan(1380);
  await button(page, "Open the panel").click();
  await tab(page, "Log");
  await expect.poll(width).toBe(before - 100);
});

test("Share sets the title, and its link can play on opening", async ({ page, context }) => {
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  await open(page, "#example/direct");
  await button(page, "Share").click();
  await page.getByRole("dialog").getByLabel("Title").click({ clickCount: 3 });
  await page.keyboard.type("Our lamps");
  await page.getByLabel("Play when it is opened").click();
  const copied = () => page.evaluate(() => navigator.clipboard.readText());
  await expect.poll(copied).toContain("?play#v1.");
  await page.goto(await copied());
  await expect(page).toHaveTitle(/^Our lamps/);
  await expect(button(page, "Stop")).toBeVisible();
});

for (const [width, height] of [
  [320, 568],
  [390, 664],
  [844, 390],
  [820, 1180],
]) {
  test.describe(`at ${width} by ${height}`, () => {
    test.use({ viewport: { width, height }, hasTouch: true, isMobile: true });

    test("a link is opened, used, added to and shared by touch", async ({ page }) => {
      await open(page, "#example/topic");
      await open(page, await link(page));
      const parts = ".node:not(.note), .topbar > .primary, .palette button, .publish > .primary";
      for (const part of await page.locator(parts).all()) {
        await expect(part).toBeInViewport({ ratio: 0.99 });
      }
      const lit = page.locator(".house-picture .on");
      await expect(lit).toHaveCount(0);
      await button(page, "Publish").tap();
      await expect(lit).toBeInViewport();

      await button(page, "queue").tap();
      const stage = await page.locator(".stage").boundingBox();
      await page.touchscreen.tap(stage.x + stage.width - 90, stage.y + 0.3 * stage.height);
      await button(page, "Done").tap();
      await expectQueues(page, ["lights", "garage", "queue"]);
      await node(page, "exchange", "home").tap();
      await button(page, "Raise the panel").tap();
      await page.getByLabel("Connect to").selectOption("queue (queue)");
      await button(page, "Connect").tap();
      await page.getByLabel("Pattern", { exact: true }).first().tap();
      await page.keyboard.press("ControlOrMeta+a");
      await page.keyboard.type("house.#");
      await button(page, "Done").tap();
      if (await button(page, "Lower the panel").isVisible())
        await button(page, "Lower the panel").tap();
      await button(page, "Publish").tap();
      await expect.poll(async () => (await queues(page))[2].enqueued).toBe(1);

      await button(page, "Share").tap();
      await expect(button(page, "Copy")).toBeInViewport({ ratio: 1 });
      expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(width);
    });
  });
}
