// The pictures of docs/tour.md.

/** @type {import("../main.js").Scene} */
export async function tourWhy(page) {
  await page.goto("#example/topic");
  await page.getByLabel("Routing key", { exact: true }).fill("house.garage.light");
  await page.keyboard.press("Enter");
  await page.waitForTimeout(1500);
}
