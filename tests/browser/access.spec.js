import { expect, test } from "@playwright/test";
import {
  answer,
  centre,
  choose,
  expectQueues,
  fast,
  link,
  node,
  open,
  openEmpty,
  play,
  printed,
  queues,
  select,
  tab,
  type,
  violations,
} from "./helpers.js";

/** Presses Tab until the focus is on this, as someone without a pointer would. */
async function tabTo(page, locator, key = "Tab") {
  for (let press = 0; press < 120; press++) {
    if (await locator.evaluate((element) => element === document.activeElement)) return;
    await page.keyboard.press(key);
  }
  throw new Error(`Tab never reached ${locator}`);
}

test("the direct example is built and run from the keyboard alone", async ({ page }) => {
  test.slow();
  await openEmpty(page);
  await fast(page);
  const { keyboard } = page;
  const enter = async (text) => {
    await keyboard.type(text);
    await keyboard.press("Enter");
  };
  await page.locator(".stage").focus();
  for (const [digit, name] of [
    ["1", "app"],
    ["2", "home"],
    ["3", "room0"],
    ["3", "room1"],
    ["4", "lamp0"],
    ["4", "lamp1"],
  ]) {
    await enter(digit);
    await answer(page, name);
    await keyboard.press("Enter");
    await expect(page.locator(".stage")).toBeFocused();
  }
  await keyboard.press("/");
  const search = page.getByLabel("Find a node", { exact: true }).and(page.locator("input"));
  for (const [from, to, key] of [
    ["app", "home"],
    ["home", "room0", "all_rooms"],
    ["home", "room0", "first_room"],
    ["home", "room1", "all_rooms"],
    ["home", "room1", "second_room"],
    ["room0", "lamp0"],
    ["room1", "lamp1"],
  ]) {
    await tabTo(page, search, "Shift+Tab");
    await keyboard.press("Control+a");
    await enter(from);
    await expect(page.getByRole("button", { name: from, expanded: true })).toBeVisible();
    await tabTo(page, page.getByLabel("Connect to"));
    await keyboard.type(to);
    await keyboard.press("Tab");
    await keyboard.press("Enter");
    if (key) {
      await answer(page, key);
      await keyboard.press("Enter");
      await expect(page.locator(".prompt")).toHaveCount(0);
    }
  }
  await tabTo(page, page.getByLabel("Routing key"), "Shift+Tab");
  for (const [key, body] of [
    ["all_rooms", "On"],
    ["first_room", "Off"],
    ["second_room", "Off"],
  ]) {
    await keyboard.type(key);
    await keyboard.press("Tab");
    await enter(body);
    await keyboard.press("Shift+Tab");
  }
  await expect.poll(() => printed(page, "lamp0")).toEqual(["all_rooms On", "first_room Off"]);
  await expect.poll(() => printed(page, "lamp1")).toEqual(["all_rooms On", "second_room Off"]);
  await expect(page.getByLabel("Announcements")).toContainText("lamp1");
});

for (const colorScheme of ["light", "dark"]) {
  test(`axe finds nothing in any panel, menu or dialog, ${colorScheme}`, async ({ page }) => {
    test.slow();
    const clean = async (what) => expect.soft(await violations(page), what).toEqual([]);
    await page.emulateMedia({ colorScheme });
    await open(page, "#example/topic");
    await clean("at rest");
    await fast(page);
    await play(page);
    await expect(node(page, "exchange", "home")).toContainText("2 lost");
    for (const name of ["Why", "Log", "Check", "Capacity", "Inspect"]) {
      await tab(page, name);
      await clean(name);
    }
    for (const [kind, name] of [
      ["producer", "app"],
      ["exchange", "home"],
      ["queue", "lights"],
      ["consumer", "light actuator"],
    ]) {
      await select(page, kind, name);
      await page
        .locator(".panel details")
        .evaluateAll((all) => all.forEach((one) => (one.open = true)));
      await clean(kind);
    }
    await page.keyboard.press("/");
    await clean("outline");
    await node(page, "exchange", "home").locator(".name").dblclick();
    await clean("prompt");
    await page.keyboard.press("Escape");
    for (const menu of ["Examples", "Lessons", "File", "Headers, options"]) {
      await page.locator(".menu > summary", { hasText: menu }).click();
      await clean(menu);
      await page.keyboard.press("Escape");
    }
    for (const show of [
      () => page.getByRole("button", { name: "Share", exact: true }).click(),
      () => page.getByRole("button", { name: "Help and shortcuts" }).click(),
      () => choose(page, "File", "Recent drawings"),
      () => choose(page, "File", "Export"),
    ]) {
      await show();
      await clean(await page.getByRole("dialog").getAttribute("aria-label"));
      await page.keyboard.press("Escape");
    }
    await choose(page, "File", "Present");
    await clean("presentation");
    await page.keyboard.press("Escape");
    await choose(page, "File", "New drawing");
    await clean("empty");
  });
}

test("reduced motion shows the result and no travel", async ({ page }) => {
  await page.emulateMedia({ reducedMotion: "reduce" });
  await open(page, "#example/topic");
  await page.locator(".motion").evaluate((layer) => {
    new MutationObserver(() => (window.travelled ||= !layer.hidden)).observe(layer, {
      attributes: true,
    });
  });
  await page.getByRole("button", { name: "Publish" }).click();
  await expect.poll(() => printed(page, "light actuator")).toEqual(["house.room1.light On"]);
  expect(await page.evaluate(() => window.travelled)).toBeFalsy();
});

test.describe("on a phone", () => {
  test.use({ viewport: { width: 390, height: 844 }, hasTouch: true, isMobile: true });

  /** Each path is one finger's start and end. */
  async function swipe(page, ...paths) {
    const session = await page.context().newCDPSession(page);
    const touch = (type, share) =>
      session.send("Input.dispatchTouchEvent", {
        type,
        touchPoints: paths.map(([from, to], id) => ({
          id,
          x: from.x + (to.x - from.x) * share,
          y: from.y + (to.y - from.y) * share,
        })),
      });
    await touch("touchStart", 0);
    for (const share of [0.3, 0.6, 1]) await touch("touchMove", share);
    // A finger that lifts while moving is a fling, and the browser spends the next tap on stopping it.
    await page.waitForTimeout(300);
    await session.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
  }

  test("a shared link is readable, and publishes and zooms by touch", async ({ page }) => {
    await open(page, "#example/topic");
    await open(page, await link(page));
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);
    for (const part of await page.locator(".node:not(.note, .house), .topbar > .primary").all()) {
      await expect(part).toBeInViewport({ ratio: 0.99 });
    }
    const width = async () => (await node(page, "queue", "lights").boundingBox()).width;
    const fitted = await width();
    expect(fitted / 140).toBeGreaterThan(0.7);
    await page.getByRole("button", { name: "Publish" }).tap();
    await expect.poll(async () => (await queues(page))[0].enqueued).toBe(1);
    await swipe(
      page,
      [
        { x: 160, y: 300 },
        { x: 100, y: 300 },
      ],
      [
        { x: 230, y: 300 },
        { x: 290, y: 300 },
      ],
    );
    await expect.poll(width).toBeGreaterThan(fitted * 1.5);
  });

  test("one draws by touch", async ({ page }) => {
    await openEmpty(page);
    await page.getByRole("button", { name: "exchange", exact: true }).tap();
    await page.touchscreen.tap(190, 220);
    await page.getByRole("button", { name: "Done" }).tap();
    await swipe(page, [
      await centre(node(page, "exchange", "exchange").locator(".handle.out")),
      { x: 190, y: 420 },
    ]);
    await type(page.locator(".prompt").getByLabel("Name", { exact: true }), "inbox");
    await page.getByRole("button", { name: "Done" }).tap();
    await expectQueues(page, ["inbox"]);
    await expect(page.locator(".label")).toHaveText("key");
  });
});
