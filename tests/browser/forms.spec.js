// Other forms of a topology, a message from a broker, and a running broker.
import { readFileSync } from "node:fs";
import { expect, test } from "@playwright/test";
import { serve } from "../node/command.js";
import { management } from "../node/management.js";
import {
  choose,
  expectAccessible,
  expectQueues,
  node,
  open,
  publish,
  queues,
  tab,
} from "./helpers.js";

const RETRY = `rabbitmqadmin declare exchange name=orders type=topic
rabbitmqadmin declare exchange name=retry type=fanout
rabbitmqadmin declare queue name=work arguments='{"x-dead-letter-exchange": "retry"}'
rabbitmqadmin declare queue name=wait arguments='{"x-message-ttl": 5000, "x-dead-letter-exchange": "", "x-dead-letter-routing-key": "work"}'
rabbitmqadmin declare queue name=audit
rabbitmqadmin declare binding source=orders destination=work routing_key='order.#'
rabbitmqadmin declare binding source=orders destination=audit routing_key='#'
rabbitmqadmin declare binding source=retry destination=wait`;

async function paste(page, text) {
  await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
  await page.evaluate((text) => navigator.clipboard.writeText(text), text);
  await page.keyboard.press("ControlOrMeta+v");
}

test("several files are one topology, and what they leave open is listed", async ({ page }) => {
  await open(page, "#example/topic");
  const file = (name, text) => ({ name, mimeType: "text/plain", buffer: Buffer.from(text) });
  const picker = page.getByLabel("File to open");
  await picker.setInputFiles(file("api.yaml", "asyncapi: 3.0.0\n"));
  await expect(page.getByRole("alert")).toContainText(/AsyncAPI is not read.*export_definitions/);
  await picker.setInputFiles([
    file("main.tf", 'resource "rabbitmq_queue" "a" {\n  name = var.name\n  settings {}\n}'),
    file("terraform.tfvars", 'name = "mail"'),
    file("more.sh", "set -e\nrabbitmqadmin declare queue name=$NAME"),
  ]);
  await expectQueues(page, ["mail"]);
  await expect(page.getByRole("dialog")).toContainText(/Not worked out.*more\.sh:2.*\$NAME/);
  await page.reload();
  await choose(page, "File", "Import report");
  await expect(page.getByRole("dialog")).toContainText("more.sh:2");
});

test("a folder opens", async ({ page }) => {
  await open(page, "#example/topic");
  await page.getByLabel("Folder to read").setInputFiles("src/interop/forms/tests/samples");
  await expectQueues(page, ["billing"]);
});

test("a pasted message fills the publish bar, and its history is told and lit", async ({
  page,
}) => {
  await open(page, "#example/topic");
  await choose(page, "File", "Paste");
  await page.getByLabel("Text to open").click();
  await paste(page, RETRY);
  await page.getByRole("button", { name: "Open", exact: true }).click();
  await expectQueues(page, ["work", "wait", "audit"]);
  const key = page.getByLabel("Routing key", { exact: true });
  await key.click();
  await paste(page, readFileSync("src/interop/message/samples/v1-long.txt", "utf8"));
  await expect(key).toHaveValue("work");
  await expect(page.locator(".story li")).toHaveText([/consumer rejected it/, /expired/, /Last/]);
  await expect(node(page, "queue", "wait")).toHaveClass(/hit/);
  await expect(node(page, "queue", "audit")).toHaveClass(/dim/);
  await expectAccessible(page);
  await page.getByRole("button", { name: "Publish it as it began" }).click();
  await expect(key).toHaveValue("order.eu.paid");
  await expect(page.locator(".story")).toHaveCount(0);
});

test("a running broker's figures are shown as live, and the drawing is a copy", async ({
  page,
}) => {
  const broker = await management();
  const { url, stop } = await serve([broker.url, "--port", "0"]);
  try {
    const hosts = new Set();
    page.on("request", (request) => hosts.add(new URL(request.url()).host));
    await page.goto(url);
    const billing = node(page, "queue", "billing");
    const banner = page.locator(".broker-banner");
    await expect(billing).toContainText(/1,204 ready.*2 consumers/);
    await expect(banner).toContainText(/^Live.*act on a copy/);
    await expectAccessible(page);
    broker.lists.queues[0].messages_ready = 7;
    await publish(page, "order.eu.paid");
    await expect.poll(async () => (await queues(page))[0].ready).toBe(1);
    await expect(billing).toContainText("7 ready", { timeout: 10_000 });

    await tab(page, "Capacity");
    await page.getByRole("button", { name: "Take the broker's rates" }).click();
    await expect(page.getByLabel("Messages a second").first()).toHaveValue("120");
    await tab(page, "Check");
    await page.getByRole("button", { name: "Add the broker's consumers" }).click();
    await expect(page.getByRole("tabpanel")).toContainText("Consumers of one queue take turns");
    await page.reload();
    await expect(billing).toContainText("7 ready");
    await expect(node(page, "consumer", "consumer 2")).toBeVisible();

    broker.close();
    await expect(banner).toContainText(/^Not live.*Nothing answers/, { timeout: 10_000 });
    expect(broker.requests.filter((request) => !request.startsWith("GET "))).toEqual([]);
    expect([...hosts]).toEqual([new URL(url).host]);
  } finally {
    stop();
    broker.close();
  }
});
