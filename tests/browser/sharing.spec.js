import { expect, test } from "@playwright/test";
import {
  answer,
  choose,
  expectQueues,
  fast,
  link,
  node,
  open,
  play,
  printed,
  queues,
  rename,
  tab,
  type,
} from "./helpers.js";

test("Share copies a short link that reopens the drawing in a fresh browser", async ({
  page,
  context,
  browser,
}) => {
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  await open(page, "#example/topic");
  await rename(page, "queue", "lights", "lamps");
  await page.getByRole("button", { name: "Share" }).click();
  await expect(page.getByRole("dialog")).toContainText("Link copied");
  await expect(page.getByRole("img", { name: "QR code" })).toBeVisible();
  await expect(page.getByLabel("Embed code")).toHaveValue(/^<iframe src="[^"]+\?embed#v1\./);
  const copied = await page.evaluate(() => navigator.clipboard.readText());
  expect(copied.length).toBeLessThan(1200);

  const other = await browser.newPage();
  await other.goto(copied);
  await expect(node(other, "queue", "lamps")).toBeVisible();
  expect(await link(other)).toBe(await link(page));
  await other.close();
});

test("a saved file opens again", async ({ page }) => {
  await open(page, "#example/direct");
  const saved = await link(page);
  const download = page.waitForEvent("download");
  await choose(page, "File", "Save as a file");
  await choose(page, "File", "New drawing");
  await expectQueues(page, []);
  await page.getByLabel("File to open").setInputFiles(await (await download).path());
  await expect.poll(() => link(page)).toBe(saved);
});

test("work survives a reload, another example, Back and a new tab", async ({ page, context }) => {
  await open(page, "#example/topic");
  await rename(page, "queue", "lights", "mine");
  await page.reload();
  await expect(node(page, "queue", "mine")).toBeVisible();
  await choose(page, "Examples", /^Fanout/);
  await expectQueues(page, ["room0", "room1"]);
  await page.goBack();
  await expectQueues(page, ["mine", "garage"]);
  await page.goForward();
  await expectQueues(page, ["room0", "room1"]);
  await choose(page, "File", "Recent drawings");
  await page.getByRole("dialog").locator(".menu-item").click();
  await expectQueues(page, ["mine", "garage"]);

  const later = await context.newPage();
  await open(later);
  await expectQueues(later, ["mine", "garage"]);
});

test("two tabs do not overwrite each other", async ({ page, context }) => {
  await open(page, "#example/topic");
  await rename(page, "queue", "lights", "both");
  const second = await context.newPage();
  await open(second);
  await rename(second, "queue", "garage", "second");
  await page.reload();
  await rename(page, "queue", "garage", "first");
  for (const [tab, name] of [
    [page, "first"],
    [second, "second"],
  ]) {
    await tab.reload();
    await expect(node(tab, "queue", name)).toBeVisible();
  }
  await choose(page, "File", "Recent drawings");
  await expect(page.getByRole("dialog").getByRole("listitem")).toHaveCount(2);
});

test("a cut, damaged or too-new link says so and leaves the drawing alone", async ({ page }) => {
  await open(page, "#example/topic");
  const good = await link(page);
  await rename(page, "queue", "lights", "mine");
  const swapped = good[40] === "A" ? "B" : "A";
  for (const [bad, message] of [
    [good.slice(0, -30), /cut/i],
    [good.slice(0, 40) + swapped + good.slice(41), /damaged|cut/i],
    [good.replace("#v1.", "#v3."), /newer/i],
    ["#example/nothing", /no example/i],
  ]) {
    await page.evaluate((hash) => (location.hash = hash), bad);
    await expect(page.getByRole("alert")).toContainText(message);
    await expectQueues(page, ["mine", "garage"]);
    await page.getByRole("button", { name: "Dismiss" }).click();
  }
  await page.reload();
  await expect(node(page, "queue", "mine")).toBeVisible();
});

test("markup in names, keys, bodies and notes stays text", async ({ page }) => {
  const markup = '<img src=x onerror="window.hit=1"><b id=hit>';
  await open(page, "#example/topic");
  const drawing = JSON.parse(await (await page.request.get("./examples/fanout.json")).text());
  const text = JSON.stringify(drawing).replace(
    /\b(app|home|room0|Light bulb On|A fanout exchange)\b/g,
    (word) => word + markup.replaceAll('"', '\\"'),
  );
  await page.evaluate((text) => window.playground.open(text), text);
  await type(page.getByLabel("Routing key"), markup);
  await fast(page);
  await page.getByRole("button", { name: "Publish" }).click();
  await expect.poll(async () => (await printed(page, "room1 actuator")).join()).toContain("<img");
  for (const name of ["Inspect", "Why", "Log", "Check", "Capacity"]) {
    await tab(page, name);
    await expect(page.locator('#hit, img[src="x"]')).toHaveCount(0);
  }
  expect(await page.evaluate(() => window.hit)).toBeUndefined();
});

test("full storage and a refused clipboard each offer a way forward", async ({ page }) => {
  await page.addInitScript(() => {
    Storage.prototype.setItem = () => {
      throw new DOMException("full", "QuotaExceededError");
    };
    navigator.clipboard.writeText = () => Promise.reject(new Error("refused"));
  });
  await open(page, "#example/topic");
  await rename(page, "queue", "lights", "mine");
  await expect(page.getByRole("alert")).toContainText("Save as a file");
  await page.getByRole("button", { name: "Share" }).click();
  await expect(page.getByRole("dialog")).toContainText("press Ctrl+C");
  await page.reload();
  await expect(node(page, "queue", "mine")).toBeVisible();
});

test("the embedded player fits, takes neither focus nor the wheel, and needs no storage", async ({
  page,
  baseURL,
}) => {
  await page.addInitScript(() => {
    for (const name of ["localStorage", "sessionStorage"]) {
      Object.defineProperty(window, name, {
        get() {
          throw new DOMException("blocked", "SecurityError");
        },
      });
    }
  });
  const host = `<input autofocus><iframe src="${baseURL}?embed#example/topic" width=600 height=400></iframe><div style="height:3000px"></div>`;
  await page.route("**/course.html", (route) =>
    route.fulfill({ contentType: "text/html", body: host }),
  );
  await page.goto("./course.html");
  const player = page.frameLocator("iframe");
  await expect(player.getByRole("link", { name: "Open in the playground" })).toHaveAttribute(
    "href",
    `${baseURL}#example/topic`,
  );
  await expect(page.locator("input")).toBeFocused();
  await play(player);
  await expect(node(player, "consumer", "light actuator")).toContainText("On");
  for (const part of await player.locator(".node, .dock").all())
    await expect(part).toBeInViewport({ ratio: 0.99 });
  await page.mouse.move(400, 150);
  await page.mouse.wheel(0, 300);
  await expect.poll(() => page.evaluate(() => scrollY)).toBeGreaterThan(0);
});

test("a presentation hides the panels and steps by a clicker's keys", async ({ page }) => {
  await open(page, "#example/direct");
  await choose(page, "File", "Present");
  await expect(page.getByRole("tab")).toHaveCount(0);
  for (const time of ["0.7 s", "1.4 s"]) {
    await page.keyboard.press("PageDown");
    await expect(page.locator(".time.now")).toHaveText(time);
  }
  expect((await queues(page))[0].enqueued).toBe(1);
  await page.keyboard.press("PageUp");
  expect((await queues(page))[0].enqueued).toBe(0);
  await page.keyboard.press("Escape");
  await expect(page.getByRole("tab", { name: "Why" })).toBeVisible();
});

test("a real panic offers the drawing back, and a reload does not loop on it", async ({ page }) => {
  await open(page, "#example/topic");
  await rename(page, "queue", "lights", "mine");
  await expectQueues(page, ["mine", "garage"]);
  // Yew panics when it cannot make an element.
  await page.evaluate(() => {
    document.createElement = () => {
      throw new Error("broken");
    };
  });
  await page.getByRole("button", { name: "Help and shortcuts" }).click();
  await expect(page.getByRole("link", { name: "Download the drawing" })).toBeVisible();
  await page.getByRole("button", { name: "Reload" }).click();
  await expect(page.getByRole("alert")).toContainText("started afresh");
  await choose(page, "File", "Recent drawings");
  await page.getByRole("dialog").locator(".menu-item").click();
  await expectQueues(page, ["mine", "garage"]);
});

test("an embedded lesson's binding can be edited", async ({ page }) => {
  await page.setViewportSize({ width: 600, height: 400 });
  await open(page, "?embed#lesson/topic");
  await page.getByRole("button", { name: /^Step 5/ }).click();
  await page.locator(".label", { hasText: "#.lights" }).click();
  await answer(page, "#.light");
  await page.keyboard.press("Enter");
  await expect(page.locator(".label.selected")).toHaveText("#.light");
});
