// What the browser tests do again and again, in a user's terms.
import { inflateSync } from "node:zlib";
import AxeBuilder from "@axe-core/playwright";
import { expect } from "@playwright/test";

export async function open(page, route = "") {
  await page.goto(`./${route}`);
  await page.waitForFunction(() => window.playground);
}

export async function openEmpty(page) {
  await open(page, "#example/topic");
  await choose(page, "File", "New drawing");
}

export async function choose(page, menu, item) {
  await page.locator("summary", { hasText: menu }).click();
  await page.locator(".menu[open] .menu-item", { hasText: item }).click();
}

export function node(page, kind, name) {
  return page.getByRole("group", { name: `${kind} ${name}`.trim(), exact: true });
}

export async function select(page, kind, name) {
  await node(page, kind, name).locator(".name").click();
}

export async function tab(page, name) {
  const own = page.getByRole("tab", { name });
  await page.getByRole("tablist").waitFor();
  await ((await own.count()) ? own.click() : choose(page, "More panels", name));
}

/**
 * Replaces a field's text key by key, as a person does: `fill()` hides faults of the focus.
 * `\t` is Tab and `\n` is Enter.
 */
export async function type(field, text, options) {
  await field.click();
  await field.page().keyboard.press("ControlOrMeta+a");
  if (text === "") await field.page().keyboard.press("Backspace");
  for (const [place, part] of text.split("\t").entries()) {
    if (place > 0) await field.page().keyboard.press("Tab");
    await field.page().keyboard.type(part, options);
  }
}

export async function publish(page, key, body) {
  if (body !== undefined) await type(page.locator("#body"), body);
  await type(page.getByLabel("Routing key", { exact: true }), key);
  await page.keyboard.press("Enter");
}

export async function play(page) {
  await page.getByRole("button", { name: "Play", exact: true }).click();
}

export async function fast(page) {
  await page.getByLabel("Speed", { exact: true }).selectOption("8");
}

/** The lines on a consumer's node: its latest three. */
export async function printed(page, consumer) {
  return node(page, "consumer", consumer).locator(".line").allTextContents();
}

export function queues(page) {
  return page.evaluate(() => window.playground.queues());
}

export async function expectQueues(page, names) {
  await expect.poll(async () => (await queues(page)).map(({ name }) => name)).toEqual(names);
}

export function link(page) {
  return page.evaluate(() => window.playground.topology().toLink());
}

/** The drawing in its saved form. */
export async function saved(page) {
  return JSON.parse(inflateSync(Buffer.from((await link(page)).slice(4), "base64url")));
}

export async function centre(locator) {
  const box = await locator.boundingBox();
  return { x: box.x + box.width / 2, y: box.y + box.height / 2 };
}

export async function drag(page, from, to) {
  await page.mouse.move(from.x, from.y);
  await page.mouse.down();
  await page.mouse.move(to.x, to.y, { steps: 4 });
  await page.mouse.up();
}

export async function rename(page, kind, name, to) {
  await node(page, kind, name).locator(".name").dblclick();
  await answer(page, to);
  await page.keyboard.press("Enter");
}

/** Types into the prompt's first field, which takes the focus by itself. */
export async function answer(page, text) {
  await expect(page.locator(".prompt input").first()).toBeFocused();
  await page.keyboard.type(text);
}

/** What axe finds on the page, or in the part that `within` selects. */
export async function violations(page, within) {
  const axe = new AxeBuilder({ page });
  const found = await (within ? axe.include(within) : axe).analyze();
  return found.violations.map(({ id, nodes }) => `${id}: ${nodes.map(({ html }) => html)}`);
}

export async function expectAccessible(page, within) {
  expect(await violations(page, within)).toEqual([]);
}
