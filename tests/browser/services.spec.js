// Consumers that publish, their trace, the house's switches and the Code tab.
import { readFileSync } from "node:fs";
import { expect, test } from "@playwright/test";
import {
  centre,
  drag,
  expectAccessible,
  fast,
  node,
  open,
  play,
  queues,
  select,
  tab,
} from "./helpers.js";

const button = (page, name) => page.getByRole("button", { name, exact: true });
const caption = (page) => page.locator(".house-caption");

async function retype(field, text) {
  await field.click();
  await field.page().keyboard.press("ControlOrMeta+a");
  await field.page().keyboard.type(`${text}\n`);
}

async function clickSwitch(page, name) {
  const { x, y } = await centre(page.locator(`[data-switch="${name}"]`));
  await page.mouse.click(x, y);
}

test("a drag from a consumer makes a service, and its trace is a diagram", async ({ page }) => {
  await open(page, "#example/tutorial-4");
  await fast(page);
  await node(page, "consumer", "pager").hover();
  const handle = await centre(node(page, "consumer", "pager").locator(".handle.out"));
  await drag(page, handle, await centre(node(page, "exchange", "logs")));
  await expect(page.getByLabel("Publish with the key")).toBeFocused();
  await page.keyboard.type("info\n");
  await retype(page.getByLabel("With the body"), "paged for {1}");
  await play(page);
  await expect(node(page, "consumer", "screen")).toContainText("paged for error");

  await tab(page, "Why");
  await expect(page.locator(".why-trace li")).toHaveText(["server error", "pager info"]);
  await button(page, "Sequence diagram").click();
  const saved = page.waitForEvent("download");
  await button(page, "Download SVG").click();
  const svg = readFileSync(await (await saved).path(), "utf8");
  for (const text of ["#3 error", "#4 info", "pager"]) expect(svg).toContain(`>${text}</text>`);
  await expectAccessible(page, "dialog");
});

test("a queue gets retries and a parking queue in one step", async ({ page }) => {
  await open(page, "#example/tutorial-1");
  await select(page, "queue", "hello");
  await page.locator("summary", { hasText: "Retry and parking" }).click();
  await button(page, "Add retry with delay and a parking queue").click();
  await select(page, "consumer", "receiver");
  await page.locator("summary", { hasText: "Work and acks" }).click();
  await page
    .getByLabel("When the work is done")
    .selectOption({ label: "Reject: nack without requeue" });
  await fast(page);
  await play(page);
  const parked = async () => (await queues(page)).find(({ name }) => name === "hello.parking");
  await expect.poll(parked).toMatchObject({ ready: 1 });
});

test("a click on a door opens it, and the device confirms", async ({ page }) => {
  await open(page, "#example/house");
  await fast(page);
  await clickSwitch(page, "garage door");
  await expect(caption(page)).toHaveText("garage door: open");
  await expect(node(page, "consumer", "phone")).toContainText("house.garage.door.done Open");
  await button(page, "Publish").click();
  await expect(caption(page)).toHaveText("garage door: already open");
});

test("the Code tab follows the selection and each edit", async ({ page }) => {
  await open(page, "#example/tutorial-6");
  await tab(page, "Code");
  const program = page.getByRole("region", { name: "Program" });
  await expect(program).toContainText('reply_to=server_names["replies"]');
  await button(page, "Go").click();
  await select(page, "queue", "requests");
  await expect(program.locator(".marked").first()).toContainText('QueueDeclare("requests"');
  await expect(program).not.toContainText("replies");

  await node(page, "queue", "requests").locator(".name").dblclick();
  await expect(page.locator(".prompt input").first()).toBeFocused();
  await page.keyboard.type('<b>"\n');
  await expect(program.locator(".marked .string").first()).toHaveText('"<b>\\""');
  await expectAccessible(page);
});
