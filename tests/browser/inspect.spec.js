import { expect, test } from "@playwright/test";
import {
  expectAccessible,
  fast,
  link,
  node,
  open,
  play,
  printed,
  queues,
  saved,
  select,
  tab,
  type,
} from "./helpers.js";

const panel = (page) => page.locator(".inspect");
const field = (page, label) => panel(page).getByLabel(label, { exact: true });
const button = (page, name) => panel(page).getByRole("button", { name, exact: true });
const unfold = (page, summary) => panel(page).locator("summary", { hasText: summary }).click();

async function enter(page, label, text) {
  await type(field(page, label), text);
  await page.keyboard.press("Enter");
}

async function savedNode(page, name) {
  return (await saved(page)).nodes.find((node) => node.name === name);
}

function routed(page, routing_key, headers) {
  const step = { op: "basic.publish", exchange: "home", routing_key, headers };
  return page.evaluate((step) => window.playground.topology().broker().apply(step).routed, step);
}

test("a beginner sees name and type, and a refusal stands beside its field", async ({ page }) => {
  await open(page, "#example/topic");
  await select(page, "queue", "lights");
  await expect(field(page, "Name")).toHaveValue("lights");
  await expect(field(page, "Message TTL, ms")).toBeHidden();

  const before = await link(page);
  await enter(page, "Name", "garage");
  await expect(field(page, "Name")).toHaveAccessibleDescription(/Another queue is called garage/);
  await unfold(page, "Time and length limits");
  await enter(page, "Message TTL, ms", "-5");
  await expect(field(page, "Message TTL, ms")).toHaveAccessibleDescription(/x-message-ttl must be/);
  expect(await link(page)).toBe(before);

  await select(page, "exchange", "home");
  await expect(field(page, "Name")).toHaveValue("home");
  await field(page, "Type").selectOption("fanout");
  expect(await routed(page, "anything")).toEqual(["garage", "lights"]);
});

test("what is typed is kept for its own node when another is clicked", async ({ page }) => {
  await open(page, "#example/topic");
  await select(page, "queue", "lights");
  await type(field(page, "Name"), "lamps");
  await select(page, "queue", "garage");
  await expect(field(page, "Name")).toHaveValue("garage");
  expect((await queues(page)).map(({ name }) => name).sort()).toEqual(["garage", "lamps"]);
});

test("a queue's settings are saved under their AMQP names", async ({ page }) => {
  await open(page, "#example/alternate");
  await select(page, "queue", "lights");
  await unfold(page, "Time and length limits");
  await enter(page, "Most messages", "3");
  await field(page, "When full").selectOption("reject-publish-dlx");
  await unfold(page, "Dead letters");
  await field(page, "Dead-letter exchange").selectOption({ label: "unmatched" });
  await enter(page, "Dead-letter key", "late");
  await unfold(page, "Lifetime");
  await field(page, "Durable").uncheck();
  expect(await savedNode(page, "lights")).toMatchObject({
    durable: false,
    arguments: {
      "x-max-length": 3,
      "x-overflow": "reject-publish-dlx",
      "x-dead-letter-exchange": "unmatched",
      "x-dead-letter-routing-key": "late",
    },
  });

  await unfold(page, "Type and delivery order");
  await field(page, "Queue type").selectOption("quorum");
  await expect(panel(page).getByRole("alert")).toHaveText("A quorum queue must be durable.");
  await expect(field(page, "Queue type")).toHaveValue("");

  await field(page, "Dead-letter exchange").selectOption({ label: "None" });
  const { arguments: left } = await savedNode(page, "lights");
  expect(Object.keys(left)).toEqual(["x-max-length", "x-overflow"]);
});

test("a binding asks for what its exchange reads", async ({ page }) => {
  await open(page, "#example/topic");
  await select(page, "exchange", "home");
  await button(page, "to lights #.light").click();
  await enter(page, "Pattern", "*.backyard.*");
  expect(await routed(page, "house.backyard.irrigation")).toEqual(["lights"]);
  await button(page, "Add another binding").click();
  await expect(page.locator(".prompt input").first()).toBeFocused();
  await page.keyboard.type("#.lamp");
  await page.keyboard.press("Enter");
  expect(await routed(page, "desk.lamp")).toEqual(["lights"]);
  await expect(button(page, "*.backyard.*")).toBeVisible();

  await open(page, "?headers#example/headers");
  await select(page, "queue", "lamp");
  await panel(page).getByRole("button", { name: "from home" }).click();
  await expect(field(page, "Binding key")).toBeHidden();
  await field(page, "Match").selectOption("any");
  await enter(page, "Headers to match value 1", "room0");
  expect(await routed(page, "", { room: "room0" })).toEqual(["lamp"]);
  expect(await routed(page, "", { room: "room1" })).toEqual([]);
});

test("nodes can be connected and disconnected with the keyboard alone", async ({ page }) => {
  await open(page, "#example/topic");
  await node(page, "consumer", "light actuator").focus();
  await page.keyboard.press("Space");
  await field(page, "Connect to").focus();
  for (const key of ["ArrowDown", "Tab", "Enter"]) await page.keyboard.press(key);
  expect((await savedNode(page, "light actuator")).queues).toEqual(["lights", "garage"]);
  await button(page, "Disconnect lights").press("Enter");
  expect((await savedNode(page, "light actuator")).queues).toEqual(["garage"]);
});

test("a script's messages are added, edited, reordered and sent", async ({ page }) => {
  await open(page, "#example/direct");
  await fast(page);
  await select(page, "producer", "app");
  await button(page, "Add a message").click();
  await enter(page, "Key", "first_room");
  await enter(page, "Message body", "<b>On</b>");
  await button(page, "Move earlier").click();
  await button(page, "Move earlier").click();
  await expect(field(page, "Message body")).toHaveValue("<b>On</b>");
  await button(page, "Send message 2").click();
  await expect.poll(() => printed(page, "room0 actuator")).toEqual(["first_room <b>On</b>"]);

  await button(page, "Remove the message").click();
  await unfold(page, "Rate and repeat");
  await enter(page, "Messages a second", "0");
  await expect(panel(page).getByRole("alert")).toContainText("from 0.001");
  await enter(page, "Messages a second", "2.5");
  const { messages, rate } = await savedNode(page, "app");
  const keys = messages.map((message) => message.routing_key);
  expect([keys, rate]).toEqual([["all_rooms", "first_room", "second_room"], 2.5]);
});

test("a consumer that waits holds what its prefetch allows", async ({ page }) => {
  await open(page, "#example/fanout");
  await fast(page);
  await select(page, "consumer", "room0 actuator");
  await unfold(page, "Work and acks");
  await field(page, "When the work is done").selectOption("Wait for me to ack or nack");
  await expect(field(page, "Automatic acks")).not.toBeChecked();
  await unfold(page, "Prefetch and priority");
  await enter(page, "Prefetch", "2");
  await play(page);
  await expect.poll(async () => (await queues(page))[0]).toMatchObject({ ready: 3, unacked: 2 });
});

test("a consumer has the house's fields only in a drawing with a house", async ({ page }) => {
  await open(page, "#example/tutorial-1");
  await page.locator(".node.consumer .name").click();
  await expect(panel(page)).toContainText("Work and acks");
  await expect(panel(page)).not.toContainText("In the house");
  await open(page, "#example/topic");
  await select(page, "consumer", "light actuator");
  await unfold(page, "In the house");
  await field(page, "Switches").selectOption("door");
  const { nodes } = await saved(page);
  expect(nodes.find(({ name }) => name === "light actuator").actuator.device).toBe("door");
});

test("a setting of a closed stack, or of a selection, goes to every member", async ({ page }) => {
  await open(page, "#example/topic");
  await select(page, "queue", "lights");
  await unfold(page, "Many like this");
  await enter(page, "Queues in the stack", "3");
  await unfold(page, "Time and length limits");
  await enter(page, "Most messages", "7");
  const limits = async () =>
    (await saved(page)).nodes
      .filter(({ kind }) => kind === "queue")
      .map((queue) => queue.arguments?.["x-max-length"]);
  expect(await limits()).toEqual([7, undefined, 7, 7]);

  await node(page, "queue", "garage")
    .locator(".name")
    .click({ modifiers: ["Shift"] });
  await expect(panel(page).getByRole("heading", { name: "2 queues" })).toBeVisible();
  await unfold(page, "Time and length limits");
  await enter(page, "Most messages", "9");
  expect(await limits()).toEqual([9, 9, 9, 9]);
});

test("policies show where they win, and a queue where its settings come from", async ({ page }) => {
  await open(page, "#example/bounded");
  await tab(page, "Inspect");
  await unfold(page, "Policies");
  await button(page, "Add a policy").click();
  await button(page, "Add a policy").click();
  await enter(page, "Name pattern", "(");
  await expect(field(page, "Name pattern")).toHaveAttribute("aria-invalid", "true");
  await enter(page, "Name pattern", "^drops");
  await enter(page, "Policy priority", "1");
  await unfold(page, "Time and length limits");
  await enter(page, "Most messages", "2");
  await expect(panel(page)).toContainText("It wins on drops-oldest.");
  await panel(page).getByRole("button", { name: "policy1" }).click();
  await expect(panel(page)).toContainText("It loses on drops-oldest (to policy2).");

  await select(page, "queue", "drops-oldest");
  await expect(panel(page).getByRole("row", { name: "max-length 2 policy policy2" })).toBeVisible();
  await expect(panel(page)).toContainText("Policy policy2 wins over policy1.");
});

test("the drawing chooses its broker, and restarts it", async ({ page }) => {
  await open(page, "#example/restart");
  await fast(page);
  await tab(page, "Inspect");
  await field(page, "Broker").selectOption("lavinmq");
  await expect(field(page, "Broker")).toHaveAccessibleDescription(/not recorded/);
  await button(page, "Restart broker").click();
  await select(page, "queue", "transient");
  await button(page, "Redeclare").click();
  await expect(button(page, "Redeclare")).toBeHidden();
  expect((await saved(page)).broker).toBe("lavinmq");
});

for (const colorScheme of ["light", "dark"]) {
  test(`every form, unfolded, passes axe in the ${colorScheme} theme`, async ({ page }) => {
    await page.emulateMedia({ colorScheme });
    await open(page, "#example/retry");
    const steps = [
      () => tab(page, "Inspect"),
      () => button(page, "Add a policy").click(),
      () => select(page, "producer", "app"),
      () => button(page, "Add a message").click(),
      () => select(page, "queue", "wait"),
      () => select(page, "consumer", "jammed door"),
      () => select(page, "exchange", "home"),
      () => button(page, "to doors door").click(),
    ];
    for (const step of steps) {
      await step();
      await panel(page)
        .locator("details")
        .evaluateAll((all) => all.forEach((details) => (details.open = true)));
      await expectAccessible(page, ".inspect");
    }
  });
}
