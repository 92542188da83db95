// The steps and pictures of docs/tour.md and docs/lost-message.md.

import { readFileSync } from "node:fs";

/** @typedef {import("@playwright/test").Page} Page */

/**
 * @param {Page} page
 * @param {string} key
 */
async function publish(page, key) {
  await page.getByLabel("Routing key", { exact: true }).click();
  await page.keyboard.press("ControlOrMeta+a");
  await page.keyboard.type(`${key}\n`);
}

/**
 * @param {Page} page
 * @param {string} example
 */
async function open(page, example) {
  await page.goto(`./#example/${example}`);
  await page.waitForFunction(() => Reflect.has(window, "playground"));
}

/** @type {import("../main.js").Scene} */
export async function tourWhy(page) {
  await open(page, "topic");
  await publish(page, "house.garage.light");
  await page.getByText("Routed to both queues.").first().waitFor();
  await publish(page, "house.backyard.irrigation");
  await page.getByRole("button", { name: "Try house.backyard.light" }).waitFor();
  await page.getByText("1 lost").waitFor();
}

/** @type {import("../main.js").Scene} */
export async function tourBinding(page) {
  await open(page, "topic");
  const handle = page.getByRole("group", { name: "exchange home" }).locator(".handle.out");
  await handle.dragTo(page.getByRole("group", { name: "queue garage", exact: true }), { steps: 4 });
  await page.locator(".prompt input:focus").waitFor();
  await page.keyboard.type("*.backyard.*\n");
  await publish(page, "house.backyard.irrigation");
  const actuator = page.getByRole("group", { name: "consumer garage actuator" });
  await actuator.getByText("On", { exact: true }).waitFor();
}

/** @type {import("../main.js").Scene} */
export async function tourImport(page) {
  await open(page, "topic");
  const exported = readFileSync("tests/imports/exports/4.2-management.json", "utf8");
  await page.evaluate((text) => Reflect.get(window, "playground").open(text), exported);
  await page.locator("summary", { hasText: "vhost" }).click();
  await page.locator(".menu[open] .menu-item", { hasText: "retries" }).click();
  await page.getByRole("tab", { name: "Overview", selected: true }).waitFor();
}

/** @type {import("../main.js").Scene} */
export async function lostJourney(page) {
  await open(page, "bounded");
  await page.getByLabel("Speed", { exact: true }).selectOption("8");
  await page.getByRole("button", { name: "Play", exact: true }).click();
  await page.getByRole("group", { name: "queue drops-oldest" }).getByText("3 lost").waitFor();
  await page.getByRole("tab", { name: "Log" }).click();
  await page.getByRole("button", { name: "Problems" }).click();
  await page.locator(".panel-body").getByRole("listitem").first().click();
  await page.getByRole("heading", { name: "Journey" }).waitFor();
}
