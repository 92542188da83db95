import { expect, test } from "@playwright/test";
import {
  answer,
  centre,
  drag,
  expectQueues,
  fast,
  link,
  node,
  open,
  openEmpty,
  play,
  printed,
  publish,
  queues,
  rename,
  select,
  type,
} from "./helpers.js";

const handle = (page, kind, name) => centre(node(page, kind, name).locator(".handle.out"));

test("the topic example is drawn and run with the mouse in at most 35 gestures", async ({
  page,
}) => {
  await openEmpty(page);
  await fast(page);
  let gestures = 0;
  const counted = async (work, cost = 1) => {
    gestures += cost;
    await work;
  };
  const prompt = page.locator(".prompt");
  const next = async (kind, from, x, y, name) => {
    await counted(drag(page, await handle(page, kind, from), { x, y }));
    await counted(answer(page, name));
  };
  const done = () => page.keyboard.press("Enter");

  await counted(page.getByRole("button", { name: "producer" }).click());
  await counted(page.mouse.click(110, 340));
  await counted(answer(page, "app"));
  await done();
  await next("producer", "app", 310, 340, "home");
  await counted(prompt.getByLabel("topic").click());
  await done();
  for (const [queue, pattern, y] of [
    ["lights", "#.light", 240],
    ["garage", "*.garage.*", 440],
  ]) {
    await next("exchange", "home", 630, y, queue);
    await counted(type(prompt.getByLabel("Pattern", { exact: true }), pattern));
    await done();
    await next("queue", queue, 900, y, `${queue} actuator`);
    await done();
  }
  for (const [key, body] of [
    ["house.room1.light", "On"],
    ["house.garage.light", "On"],
    ["house.garage.door", "Open"],
    ["house.backyard.irrigation", "On"],
    ["house.garage.light.desktopLamp", "On"],
  ]) {
    await counted(publish(page, key, body), 3);
  }

  expect(gestures).toBeLessThanOrEqual(35);
  await expect
    .poll(() => printed(page, "lights actuator"))
    .toEqual(["house.room1.light On", "house.garage.light On"]);
  await expect
    .poll(() => printed(page, "garage actuator"))
    .toEqual(["house.garage.light On", "house.garage.door Open"]);
  await expect(node(page, "exchange", "home")).toContainText("2 lost");
});

test("an impossible edit says why and changes nothing", async ({ page }) => {
  await open(page, "#example/topic");
  const before = await link(page);
  await drag(
    page,
    await handle(page, "exchange", "home"),
    await centre(node(page, "consumer", "light actuator")),
  );
  await expect(page.getByRole("alert")).toContainText("Put a queue in between");
  await rename(page, "queue", "lights", "garage");
  await expect(page.locator(".prompt").getByRole("alert")).toHaveText(
    "Another queue is called garage.",
  );
  await page.keyboard.press("Escape");
  expect(await link(page)).toBe(before);
});

test("move, copy, paste, duplicate, delete and undo", async ({ page, context }) => {
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  await open(page, "#example/topic");
  const before = await link(page);
  const from = await centre(node(page, "queue", "lights").locator(".name"));
  await drag(page, from, { x: from.x, y: from.y - 40 });
  expect((await centre(node(page, "queue", "lights").locator(".name"))).y).toBeCloseTo(
    from.y - 40,
    -1,
  );
  for (const keys of ["Control+c", "Control+v", "Control+d"]) await page.keyboard.press(keys);
  await expectQueues(page, ["lights", "garage", "lights2", "lights3"]);
  await page.keyboard.press("Delete");
  await expectQueues(page, ["lights", "garage", "lights2"]);
  for (let step = 0; step < 4; step++) await page.keyboard.press("Control+z");
  expect(await link(page)).toBe(before);
});

test("the wheel zooms, Space pans and Shift+1 fits", async ({ page }) => {
  await open(page, "#example/topic");
  const box = () => node(page, "exchange", "home").boundingBox();
  const fitted = await box();
  const over = await centre(node(page, "exchange", "home"));
  await page.mouse.move(over.x, over.y);
  await page.mouse.wheel(0, -200);
  await expect.poll(async () => (await box()).width).toBeGreaterThan(fitted.width * 1.2);
  const zoomed = await box();
  await page.keyboard.down(" ");
  await drag(page, over, { x: over.x + 100, y: over.y });
  await page.keyboard.up(" ");
  await expect.poll(async () => (await box()).x).toBeCloseTo(zoomed.x + 100, -1);
  await expect(page.getByRole("button", { name: "Undo" })).toBeDisabled();
  await page.keyboard.press("Shift+1");
  await expect.poll(box).toEqual(fitted);
});

test("a queue bound while messages flow gets those that follow", async ({ page }) => {
  await open(page, "#example/fanout");
  await play(page);
  await expect.poll(async () => (await queues(page))[0].enqueued).toBeGreaterThan(0);
  await page.getByRole("button", { name: "Pause", exact: true }).click();
  await select(page, "queue", "room1");
  await page.keyboard.press("Control+d");
  await fast(page);
  await page.getByRole("button", { name: "Resume" }).click();
  await expect.poll(async () => (await queues(page))[0].enqueued).toBe(5);
  const late = (await queues(page))[2];
  expect(late.ready).toBeGreaterThan(0);
  expect(late.ready).toBeLessThan(5);
});

test("nothing is painted while nothing moves", async ({ page }) => {
  await open(page, "#example/direct");
  await fast(page);
  await play(page);
  await expect.poll(() => printed(page, "room1 actuator")).toHaveLength(2);
  const paintedOverThirtyFrames = () =>
    page.evaluate(async () => {
      const count = () => Number(document.querySelector(".stage").dataset.frames);
      const before = count();
      for (let frame = 0; frame < 30; frame++) await new Promise(requestAnimationFrame);
      return count() - before;
    });
  await expect.poll(paintedOverThirtyFrames).toBe(0);
});
