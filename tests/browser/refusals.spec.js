import { expect, test } from "@playwright/test";
import { choose, expectAccessible, link, open, tab } from "./helpers.js";

const queue = (name, more) => ({ vhost: "/", name, ...more });

async function paste(page, file) {
  await open(page);
  await page.evaluate((text) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", text);
    document.body.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
  }, JSON.stringify(file));
}

test("Check judges the file as it is written, on the broker that is chosen", async ({ page }) => {
  await paste(page, {
    rabbit_version: "3.12.1",
    queues: [queue("jobs", { arguments: { "x-message-ttl": "500" } })],
    policies: [{ vhost: "/", name: "ha", pattern: ".*", definition: { "ha-mode": "all" } }],
  });
  await expect(page.getByRole("dialog")).toContainText("RabbitMQ 3.13 would refuse this file");
  await page.getByRole("button", { name: "Show the drawing" }).click();
  await tab(page, "Check");
  const errors = page.locator(".finding.error");
  await expect(errors).toHaveText([/refuses the file as it is written.*x-message-ttl/]);

  await page.getByLabel("Check against").selectOption({ label: "RabbitMQ 4.2" });
  await expect(errors).toHaveText([/ha-mode/, /x-message-ttl/]);
  await page.getByRole("button", { name: "Remove what is refused" }).click();
  await expect(errors).toHaveCount(1);
});

test("a secret is put back from the report, and the export warns until it is", async ({ page }) => {
  const binding = { vhost: "/", source: "amq.match", destination: "jobs", routing_key: "" };
  await paste(page, {
    queues: [queue("jobs")],
    bindings: [{ ...binding, destination_type: "queue", arguments: { "token-kind": "refresh" } }],
  });
  await expectAccessible(page, "dialog[open]");
  await page.getByRole("button", { name: "Show the drawing" }).click();
  const before = await link(page);
  await choose(page, "File", "Export");
  await expect(page.getByRole("dialog")).toContainText("Placeholders go out");
  await page.keyboard.press("Escape");

  await choose(page, "File", "Import report");
  await page.getByRole("button", { name: "Put back" }).click();
  await expect(page.getByText("Removed as secrets")).toBeHidden();
  await page.keyboard.press("Escape");
  expect(await link(page)).not.toBe(before);
  await choose(page, "File", "Export");
  await expect(page.getByRole("dialog")).toContainText('"token-kind": "refresh"');
  await expect(page.getByRole("dialog")).not.toContainText("Placeholders go out");
});

test("a chart that is too large for Mermaid offers a part of it", async ({ page }) => {
  const queues = Array.from({ length: 520 }, (_, n) => queue(`q${n}`));
  const bindings = queues.map(({ name }, n) => ({
    ...{ vhost: "/", source: n < 5 ? "amq.fanout" : "amq.direct", routing_key: "" },
    ...{ destination: name, destination_type: "queue" },
  }));
  await paste(page, { queues, bindings });
  await page.waitForFunction(() => window.playground.topology().toDefinitions().includes("q519"));
  await choose(page, "File", "Export");
  const dialog = page.getByRole("dialog");
  await dialog.getByRole("button", { name: "Mermaid" }).click();
  await expect(dialog.getByRole("note")).toContainText("gives up past 500 edges");
  await dialog.getByLabel("Focus").selectOption({ label: "Downstream of amq.fanout" });
  await expect(dialog.getByLabel("Preview")).not.toContainText("q5");
  await expect(dialog.getByLabel("Preview")).toContainText("q4");
  await expect(dialog.getByRole("note")).toBeHidden();
});
