// Every step of every lesson, through the controls and without Show solution.
import { readFileSync } from "node:fs";
import { expect, test } from "@playwright/test";
import { Learner } from "./course/learner.js";
import { TASKS } from "./course/tasks.js";
import { fast, open } from "./helpers.js";

const read = (path) => JSON.parse(readFileSync(path, "utf8"));
const EXPECTED = read("src/lesson/tests/course.json");
/** Less than a course platform allows: no forms, pop-ups or downloads. */
const SANDBOX = "allow-scripts allow-same-origin";
const LEAST_PX = { ".name": 10.9, ".label": 8 };

const WINDOWS = {
  "a full window": async ({ page }, name) => {
    await open(page, `#lesson/${name}`);
    return page;
  },
  "a sandboxed frame": async ({ page, baseURL }, name) => {
    // Any file of another origin on this computer will do as the course's page.
    await page.goto(new URL("manifest.json", baseURL.replace("127.0.0.1", "localhost")).href);
    await page.setContent(
      `<iframe src="${baseURL}?embed#lesson/${name}" sandbox="${SANDBOX}" width=600 height=400></iframe>`,
    );
    return page.frameLocator("iframe");
  },
};

/** Runs in the page: the controls, nodes and labels that are cut off, and the text that is tiny. */
function faults(app, least) {
  const found = [];
  for (const part of app.querySelectorAll(
    ".course-choices label, .course-buttons button, .node:not(.house)",
  )) {
    const box = part.getBoundingClientRect();
    const frame = part.closest(".course-choices, .course, .stage").getBoundingClientRect();
    const out = Math.max(
      frame.top - box.top,
      box.bottom - Math.min(frame.bottom, innerHeight),
      frame.left - box.left,
      box.right - frame.right,
    );
    if (out > 1) found.push(`cut off: ${part.textContent}`);
  }
  const world = app.querySelector(".world");
  const zoom = new DOMMatrix(getComputedStyle(world).transform).a;
  for (const [selector, size] of Object.entries(least))
    for (const text of world.querySelectorAll(selector))
      if (parseFloat(getComputedStyle(text).fontSize) * zoom < size)
        found.push(`tiny: ${text.textContent}`);
  return found;
}

async function take(me, step, expected) {
  await expect(me.card.getByRole("heading", { level: 2 }).first()).toContainText(step.title);
  await expect
    .poll(() => me.view.locator(".app").evaluate(faults, LEAST_PX), { intervals: [30] })
    .toEqual([]);
  if (step.kind === "watch") return me.press("Watch");
  if (step.kind === "predict") {
    for (const name of expected.answer)
      await me.card.getByRole("checkbox", { name, exact: true }).check();
    return me.press(expected.answer.length ? "Check my guess" : "Check: none of them");
  }
  await TASKS[step.title](me);
  await me.press("Check my answer");
  await expect(me.card.getByText("That works.")).toBeVisible();
}

// Messages then arrive without their travel being shown.
test.use({ reducedMotion: "reduce" });

for (const [window, enter] of Object.entries(WINDOWS))
  for (const { name } of read("www/lessons/index.json"))
    test(`lesson ${name} is finished in ${window}`, async ({ page, baseURL }) => {
      const me = new Learner(page, await enter({ page, baseURL }, name));
      const { steps } = read(`www/lessons/${name}.json`);
      await fast(me.view);
      for (const [at, step] of steps.entries())
        await test.step(step.title, async () => {
          if (at > 0) await me.press("Next");
          await take(me, step, EXPECTED[name][at]);
        });
      const graded = steps.filter(({ kind }) => kind !== "watch").length;
      await expect(me.card).toContainText(`Your result: ${graded} of ${graded} right`);
      await expect(me.card.getByText("right first time")).toHaveCount(graded);
    });
