// The pictures of docs/services.md and docs/code.md.

/** @type {import("../main.js").Scene} */
export async function sequence(page) {
  await page.goto("#example/saga");
  await page.getByLabel("Speed", { exact: true }).selectOption("8");
  await page.getByRole("button", { name: "Publish" }).click();
  await page.getByRole("group", { name: "consumer courier" }).getByText("order 1").waitFor();
  await page.getByRole("button", { name: "Sequence diagram" }).click();
  return page.locator(".sequence img");
}

/** @type {import("../main.js").Scene} */
export async function codeTab(page) {
  await page.goto("#example/tutorial-6");
  await page.getByRole("tab", { name: "Code" }).click();
  await page.getByRole("group", { name: "consumer server" }).locator(".name").click();
  await page.locator(".code-line.marked").first().waitFor();
}
