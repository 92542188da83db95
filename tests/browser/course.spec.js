import { expect, test } from "@playwright/test";
import {
  centre,
  choose,
  expectAccessible,
  fast,
  link,
  node,
  open,
  queues,
  select,
  type,
} from "./helpers.js";

const card = (page) => page.locator(".course");
const press = (page, name) => card(page).getByRole("button", { name, exact: true }).click();

async function rekey(page, from, to) {
  await page.locator(".label").getByText(from, { exact: true }).dblclick({ force: true });
  await type(page.locator(".prompt").getByLabel("Pattern"), to);
  await page.keyboard.press("Enter");
}

test("a learner takes the topic lesson, and their own drawing is left alone", async ({ page }) => {
  await open(page, "#example/direct");
  await node(page, "queue", "room0").locator(".name").dblclick();
  await type(page.locator(".prompt").getByLabel("Name"), "mine");
  await page.keyboard.press("Enter");
  await expect(node(page, "queue", "mine")).toBeVisible();
  const own = await link(page);
  await choose(page, "Lessons", "4. Topic");
  await expect(page).toHaveTitle(/^Topic: patterns/);
  await fast(page);

  await press(page, "Watch");
  await press(page, "Next");

  await node(page, "queue", "lights").click();
  await expect(card(page).getByRole("checkbox", { name: "lights" })).toBeChecked();
  await card(page).getByRole("checkbox", { name: "garage" }).check();
  await expectAccessible(page);
  await press(page, "Check my guess");
  await expect(card(page)).toContainText("Right: lights and garage.");
  await expect.poll(async () => (await queues(page)).map((it) => it.enqueued)).toEqual([1, 1]);
  await press(page, "Next");

  await node(page, "queue", "garage").click();
  await press(page, "Check my guess");
  await expect(card(page)).toContainText(/garage is not reached.*desktopLamp/);
  await press(page, "Next");

  await rekey(page, "*.garage.*", "*.garage.#");
  await press(page, "Check my answer");
  await press(page, "Next");

  await rekey(page, "#.lights", "#");
  await press(page, "Check my answer");
  await expect(card(page)).toContainText("Yours also lets house.garage.door through");
  await press(page, "Hint");
  await expect(card(page).locator(".course-hint")).toHaveCount(1);
  await expectAccessible(page);
  await press(page, "Hint");
  await press(page, "Show solution");
  await expect(card(page)).toContainText("That works.");

  await press(page, "Next");
  await page.reload();
  await expect(card(page).getByRole("heading")).toContainText("One word, or none");
  for (const onward of ["Next", "Next lesson"]) {
    await press(page, "Check: none of them");
    await press(page, onward);
  }
  await expect(page).toHaveTitle(/^Headers/);
  await page.locator("summary", { hasText: "Lessons" }).click();
  await expect(page.getByRole("link", { name: /4\. Topic.*done/ })).toBeVisible();
  await expectAccessible(page);
  await page.keyboard.press("Escape");

  await card(page).getByRole("link", { name: "Leave" }).click();
  await expect(node(page, "queue", "mine")).toBeVisible();
  expect(await link(page)).toBe(own);
});

test("every lesson opens on a drawing and a title of its own", async ({ page, request }) => {
  const lessons = await (await request.get("lessons/index.json")).json();
  const drawings = new Set();
  for (const { name, title } of lessons) {
    await open(page, `#lesson/${name}`);
    await expect(page).toHaveTitle(`${title} · AMQP Playground`);
    drawings.add(await link(page));
  }
  expect(drawings.size).toBe(lessons.length);
  await open(page, "#lesson/nothing");
  await expect(page.getByText("There is no lesson called").first()).toBeVisible();
});

test("practice deals the same questions for a seed, by keyboard and on a phone", async ({
  page,
}) => {
  await page.setViewportSize({ width: 390, height: 760 });
  const deal = async () => {
    const dealt = [];
    await card(page).getByRole("checkbox").last().focus();
    await page.keyboard.press("Space");
    await page.keyboard.press("Tab");
    await expect(card(page).getByRole("button", { name: "Check my guess" })).toBeFocused();
    for (const number of [1, 2, 3]) {
      await expect(card(page).getByRole("heading")).toContainText(`Question ${number}`);
      await expect(page.locator(":focus")).toBeInViewport({ ratio: 1 });
      dealt.push(await link(page));
      await page.keyboard.press("Enter");
      await expect(page.locator(":focus")).toHaveText("Next question");
      await page.keyboard.press("Enter");
    }
    return dealt;
  };
  await open(page, "#lesson/practice-topic-7");
  const first = await deal();
  await page.reload();
  expect(await deal()).toEqual(first);
  expect(new Set(first).size).toBe(3);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);
});

test("one click checks an answer that is still being typed", async ({ page }) => {
  await open(page, "#lesson/retry");
  await press(page, "Step 5");
  await press(page, "Check my answer");
  await expect(card(page)).toContainText("Not yet.");
  await select(page, "queue", "wait");
  await page.locator("summary", { hasText: "Dead letters" }).click();
  await page.getByLabel("Dead-letter exchange").selectOption("home");
  await page.getByText("Time and length limits").click();
  await type(page.getByLabel("Message TTL"), "5000");
  const check = await centre(card(page).getByRole("button", { name: "Check my answer" }));
  await page.mouse.click(check.x, check.y, { delay: 200 });
  await expect(card(page)).toContainText("That works.");
});

test("the compact player has the settings that a task needs", async ({ page }) => {
  await page.setViewportSize({ width: 600, height: 400 });
  await open(page, "?embed#lesson/workers");
  await press(page, "Step 3");
  await expect(card(page).getByRole("checkbox").last()).toBeInViewport({ ratio: 1 });
  await press(page, "Step 4");
  await select(page, "consumer", "slow pump");
  await card(page).getByText("Work and acks", { exact: true }).click();
  await card(page).getByLabel("Automatic acks").uncheck();
  await expectAccessible(page);
  await press(page, "Check my answer");
  await expect(card(page).getByText("That works.")).toBeInViewport();
});
