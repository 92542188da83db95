// Typing works, and what was typed is kept or refused in words.
import { readFileSync } from "node:fs";
import { expect, test } from "@playwright/test";
import {
  answer,
  choose,
  expectQueues,
  node,
  open,
  play,
  queues,
  saved,
  select,
  tab,
  type,
} from "./helpers.js";

// Of rows of names and values, it takes the empty one at the end.
const TEXT_FIELDS =
  "input:not([type], [readonly], .pair:not(:last-of-type) *), input[type=search], textarea";

const field = (page, label) => page.getByLabel(label, { exact: true });
const button = (page, name) => page.getByRole("button", { name, exact: true });
const unfold = (page, summary) => page.locator("summary", { hasText: summary }).click();
const ask = (page, kind, name) => node(page, kind, name).locator(".name").dblclick();
const savedNode = async (page, name) => (await saved(page)).nodes.find((it) => it.name === name);

async function keep(page) {
  await unfold(page, "Script");
  await page.locator(".chip.keep").click();
}

/** Opens an example whose producers never stop. */
async function openFlowing(page, example) {
  const drawing = JSON.parse(readFileSync(`www/examples/${example}.json`, "utf8"));
  for (const it of drawing.nodes.filter(({ kind }) => kind === "producer")) {
    Object.assign(it, { repeat: true, rate: 4 });
  }
  await page.evaluate((text) => window.playground.open(text), JSON.stringify(drawing));
  await play(page);
}

const inspecting = (kind, name, then) => async (page) => {
  await select(page, kind, name);
  if (then) await page.locator(".inspect").getByRole("button", { name: then }).first().click();
};

// Each is an example, how to get to a form there, where that is, and what then saves it.
const FORMS = {
  producer: ["topic", inspecting("producer", "app", /^1 /), ".inspect"],
  exchange: ["hash", inspecting("exchange", "home"), ".inspect"],
  queue: ["retry", inspecting("queue", "wait"), ".inspect"],
  consumer: ["topic", inspecting("consumer", "light actuator"), ".inspect"],
  service: ["saga", inspecting("consumer", "cashier"), ".inspect"],
  "topic binding": ["topic", inspecting("queue", "lights", "from home"), ".inspect"],
  "headers binding": ["headers", inspecting("queue", "lamp", "from home"), ".inspect"],
  note: ["topic", (page) => page.locator(".node.note").first().click(), ".inspect"],
  "drawing and policy": [
    "topic",
    async (page) => {
      await tab(page, "Inspect");
      await unfold(page, "Policies");
      await button(page, "Add a policy").click();
    },
    ".inspect",
  ],
  capacity: ["topic", (page) => tab(page, "Capacity"), ".capacity .source"],
  "publish bar": ["topic", () => {}, ".publish", keep],
  "prompt of a note": [
    "topic",
    (page) => page.locator(".node.note").first().dblclick(),
    ".prompt",
    (page) => button(page, "Done").click(),
  ],
  "prompt of a binding": [
    "headers",
    (page) => page.locator(".label").first().dblclick({ force: true }),
    ".prompt",
    (page) => button(page, "Done").click(),
  ],
  "why search": ["capacity", (page) => tab(page, "Why"), ".panel-body"],
  share: [
    "topic",
    (page) => button(page, "Share").click(),
    ".share",
    (page) => page.keyboard.press("Escape"),
  ],
  log: ["topic", (page) => tab(page, "Log"), ".panel-body"],
  outline: ["topic", (page) => button(page, "Find a node").click(), ".panel-body"],
  exercise: ["topic", (page) => choose(page, "Lessons", "Make an exercise"), ".course"],
};

test("every text field takes a whole word while messages flow, and keeps the focus", async ({
  page,
}) => {
  test.slow();
  await open(page, "#example/topic");
  const refused = [];
  for (const [form, [example, reach, scope, finish]] of Object.entries(FORMS)) {
    await openFlowing(page, example);
    await reach(page);
    await expect(page.locator(scope).locator(TEXT_FIELDS).first(), form).toBeAttached();
    const inputs = await page.locator(scope).locator(TEXT_FIELDS).elementHandles();
    const wanted = [];
    for (const [place, input] of inputs.entries()) {
      const { label, numeric, saves } = await input.evaluate((it) => {
        for (let fold; (fold = it.closest("details:not([open])"));) fold.open = true;
        return {
          label: it.labels[0]?.textContent ?? it.ariaLabel,
          numeric: it.inputMode === "decimal",
          saves: it.type !== "search" && !it.closest("dialog"),
        };
      });
      const word = numeric ? `${31 + place}` : `wo${place}rd`;
      await input.click();
      await page.keyboard.press("ControlOrMeta+a");
      // Slow enough that the panels are drawn again in the middle of it.
      await page.keyboard.type(word, { delay: 400 / word.length });
      const state = () => input.evaluate((it) => [it.value, it === document.activeElement]);
      expect(await state(), `${form}: ${label}`).toEqual([word, true]);
      await page.keyboard.press("Tab");
      const refusal = await input.evaluate((it) => it.validationMessage);
      if (refusal) {
        await expect(page.locator(scope).getByRole("alert")).toBeVisible();
        refused.push(label);
        await input.click({ clickCount: 3 });
        for (const key of ["Backspace", "Tab"]) await page.keyboard.press(key);
      } else if (saves) {
        wanted.push(numeric ? `:${word}` : word);
      }
      expect((await state())[0], `${form}: ${label}`).toBe(refusal ? "" : word);
    }
    await finish?.(page);
    const drawing = JSON.stringify(await saved(page));
    expect(
      wanted.filter((word) => !drawing.includes(word)),
      form,
    ).toEqual([]);
  }
  // These have no meaning on a classic queue, or take no such word.
  expect(refused).toEqual(["Delivery limit"]);
});

test("a header is typed by hand, and Publish stops at what it would leave out", async ({
  page,
}) => {
  await open(page, "#example/headers");
  const sent = async () => {
    await tab(page, "Why");
    await expect(page.locator(".why-title h2")).toHaveText("Message 1");
  };
  await unfold(page, "Headers, options");
  await type(field(page, "Expiration, ms"), "soon");
  await button(page, "Publish").click();
  await expect(field(page, "Expiration, ms")).toBeFocused();
  await expect(page.getByRole("alert")).toHaveText("This must be a number.");
  await type(field(page, "Expiration, ms"), "");

  const blank = page.locator(".publish .pair input").nth(-2);
  await type(blank, "room\troom0");
  await button(page, "Publish").click();
  await expect(page.getByRole("alert")).toHaveText("room is here twice.");
  await expect(page.locator(".publish [aria-invalid]")).toBeFocused();
  await page.keyboard.press("Enter");
  await expect(page.locator(".time.now")).toHaveText(/^0/);

  await type(page.locator(".publish [aria-invalid]"), "floor\n");
  await sent();
  await keep(page);
  expect((await savedNode(page, "app")).messages.at(-1).headers.floor).toBe("room0");
});

test("a prompt's answer is kept when the user turns elsewhere, or stops them", async ({ page }) => {
  await open(page, "#example/topic");
  await ask(page, "queue", "lights");
  await answer(page, "lamps");
  await button(page, "Share").click();
  const address = await page.getByRole("dialog").getByLabel("Link", { exact: true }).inputValue();
  await page.goto("about:blank");
  await open(page, new URL(address).hash);
  await expectQueues(page, ["lamps", "garage"]);

  await ask(page, "queue", "lamps");
  await answer(page, "garage");
  await button(page, "Publish").click();
  await expect(page.locator(".prompt").getByRole("alert")).toContainText("Another queue");
  await expect(page.locator(".prompt input")).toBeFocused();
  await type(page.locator(".prompt input"), "bulbs");
  await button(page, "Publish").click();
  await expect
    .poll(async () => (await queues(page))[0])
    .toMatchObject({ name: "bulbs", enqueued: 1 });
});

test("a dead-letter key waits for its exchange, and a refusal that is left is told", async ({
  page,
}) => {
  await open(page, "#example/alternate");
  await select(page, "queue", "lights");
  await unfold(page, "Dead letters");
  await type(field(page, "Dead-letter key"), "late\t");
  await expect(page.getByRole("alert")).toContainText("x-dead-letter-exchange");
  await field(page, "Dead-letter exchange").selectOption({ label: "unmatched" });
  await expect(page.getByRole("alert")).toHaveCount(0);
  expect((await savedNode(page, "lights")).arguments["x-dead-letter-routing-key"]).toBe("late");

  await type(field(page, "Name"), "amq.mine");
  await select(page, "exchange", "home");
  await expect(page.locator(".toast")).toContainText("What you typed was not kept.");
});

test("a reload keeps the text of the field or the prompt that has the focus", async ({ page }) => {
  await open(page, "#example/topic");
  await page.locator(".node.note").first().click();
  await type(field(page, "Text"), "half a thought");
  await page.reload();
  await expect(page.locator(".node.note").first()).toContainText("half a thought");
  await ask(page, "queue", "lights");
  await answer(page, "lamps");
  await page.reload();
  await expect(node(page, "queue", "lamps")).toBeVisible();
});
