import { readFileSync } from "node:fs";
import { expect, test } from "@playwright/test";
import { fast, node, open, play, printed, queues, type } from "./helpers.js";

const [ON, OFF] = ["Light bulb On", "Light bulb Off"];
const PRINTS = {
  fanout: { "room0 actuator": [ON, OFF, ON, OFF, ON], "room1 actuator": [ON, OFF, ON, OFF, ON] },
  direct: {
    "room0 actuator": [`all_rooms ${ON}`, `first_room ${OFF}`],
    "room1 actuator": [`all_rooms ${ON}`, `second_room ${OFF}`],
  },
  topic: {
    "light actuator": ["house.room1.light On", "house.garage.light On"],
    "garage actuator": ["house.garage.light On", "house.garage.door Open"],
  },
};

for (const [name, consumers] of Object.entries(PRINTS)) {
  test(`the ${name} example opens at rest and prints what it should`, async ({ page }) => {
    await open(page, `#example/${name}`);
    await expect(page.locator(".time.now")).toHaveText("0.0 s");
    await fast(page);
    await play(page);
    for (const [index, [consumer, lines]] of Object.entries(consumers).entries()) {
      await expect.poll(async () => (await queues(page))[index].enqueued).toBe(lines.length);
      await expect.poll(() => printed(page, consumer)).toEqual(lines.slice(-3));
    }
  });
}

test("every example in the menu plays without an error", async ({ page }) => {
  const errors = [];
  page.on("pageerror", (error) => errors.push(error));
  await open(page, "#example/topic");
  await fast(page);
  for (const { name } of JSON.parse(readFileSync("www/examples/index.json", "utf8"))) {
    await page.locator("summary", { hasText: "Examples" }).click();
    await page.locator(`.menu-item[href="#example/${name}"]`).click();
    await expect(page.locator(".time.now")).toHaveText("0.0 s");
    await play(page);
    await expect
      .poll(async () => (await queues(page)).some((queue) => queue.enqueued), name)
      .toBe(true);
  }
  expect(errors).toEqual([]);
});

test("a first visit plays an example", async ({ page }) => {
  await open(page);
  await expect(node(page, "consumer", "light actuator")).toContainText("house.room1.light On");
});

test("scripts publish through window.playground", async ({ page }) => {
  await open(page, "#example/topic");
  await page.evaluate(() =>
    window.playground.publish({ exchange: "home", routing_key: "a.garage.b" }),
  );
  await expect
    .poll(() => queues(page))
    .toEqual([
      { name: "lights", enqueued: 0, ready: 0, unacked: 0 },
      { name: "garage", enqueued: 1, ready: 0, unacked: 0 },
    ]);
  const refused = page.evaluate(() =>
    window.playground.publish({ exchange: "nowhere", routing_key: "k" }),
  );
  await expect(refused).rejects.toThrow(/nowhere/);
});

test("a mandatory message that reaches no queue goes back", async ({ page }) => {
  await open(page, "#example/topic");
  await page.locator("summary", { hasText: "Headers, options" }).click();
  await page.getByLabel("Mandatory").check();
  await type(page.getByLabel("Routing key"), "nobody");
  await page.getByRole("button", { name: "Publish" }).click();
  await expect(node(page, "producer", "app")).toContainText("1 returned");
});
