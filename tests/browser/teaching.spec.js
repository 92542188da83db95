import { readFileSync } from "node:fs";
import { deflateSync, inflateSync } from "node:zlib";
import { expect, test } from "@playwright/test";
import { Learner } from "./course/learner.js";
import { choose, expectAccessible, link, open } from "./helpers.js";

const unpack = (address) =>
  inflateSync(Buffer.from(address.split(/#v\d\./)[1], "base64url")).toString();
const pack = (json) =>
  `https://example.org/#v2.${deflateSync(JSON.stringify(json)).toString("base64url")}`;
const shown = (page, label) =>
  page.getByRole("dialog").getByLabel(label, { exact: true }).inputValue();

async function visit(browser, address) {
  const page = await (await browser.newContext()).newPage();
  await open(page, new URL(address).hash);
  return new Learner(page);
}

async function paste(page, text) {
  await page.evaluate((text) => navigator.clipboard.writeText(text), text);
  await page.getByRole("dialog").getByRole("textbox").click();
  await page.keyboard.press("ControlOrMeta+v");
}

test.use({ permissions: ["clipboard-read", "clipboard-write"] });

test("a teacher writes a lesson, a student takes it, and a class is marked", async ({
  page,
  browser,
}) => {
  test.slow();
  const teacher = new Learner(page);
  const write = (label, text) =>
    teacher.type(teacher.card.getByLabel(label, { exact: true }), text);
  await open(page, "#example/topic");
  const working = await link(page);
  await choose(page, "Lessons", "Make an exercise");
  await write("Text", "Every <b>light</b> must work.");
  await teacher.card.getByLabel("What is checked").selectOption("keys");
  await expect(teacher.card).toContainText("already solved at the start");
  await expectAccessible(page);
  await teacher.rekey("#.light", "lamp");
  await expect(teacher.card).toContainText("Ready to share");

  await teacher.press("Back to this step");
  await teacher.press("Prediction");
  await teacher.press("Message");
  await write("Key", "house.garage.door");
  await teacher.press("Reading");
  await write("Text", "Start at `home`.");
  await teacher.card.getByLabel("Point at").selectOption("home");
  await teacher.press("Move this step earlier");
  await teacher.press("Move this step earlier");
  await page.reload();
  await teacher.press("Preview");
  await expect(teacher.card.getByRole("heading")).toHaveText("Read");
  await expect(page.locator(".node.pointed")).toHaveAccessibleName("exchange home");
  await teacher.press("Back to editing");
  await teacher.press("Get the links");
  const [sealed, whole] = [
    await shown(page, "Link for students"),
    await shown(page, "Link with solutions"),
  ];
  await expect(page.getByRole("dialog")).toContainText(
    "A solution of step 2: step 1 starts from one",
  );
  expect(await shown(page, "Embed code")).toContain('allow="clipboard-write"');
  expect([unpack(sealed).includes('"solution"'), unpack(whole).includes('"solution"')]).toEqual([
    false,
    true,
  ]);
  await expectAccessible(page);

  const student = await visit(browser, sealed);
  await student.press("Next");
  await expect(student.card).toContainText("Every <b>light</b> must work.");
  for (const [from, to] of [
    ["lamp", "*.*.light"],
    ["*.*.light", "#.#.light"],
  ]) {
    await student.rekey(from, to);
    await student.press("Check my answer");
  }
  await student.press("Next");
  await student.press("Check: none of them");
  await expect(student.card).toContainText(/1 of 2 right.*right after 2 tries.*wrong/);
  await student.type(student.card.getByLabel("Your name"), "=Pupil");
  await student.press("Get my answer link");
  const answer = await shown(student.page, "Link");

  const others = Array.from({ length: 299 }, (_, at) => {
    const json = JSON.parse(unpack(answer).replaceAll("#.#.light", at % 3 ? "#.light" : "#"));
    json.exercise.answer.name = `Student ${at}`;
    return pack(json);
  });
  await page.getByRole("button", { name: "Mark answers" }).click();
  const sheet = page.getByRole("dialog");
  await expect(sheet).toContainText("0 answers marked");
  await paste(
    page,
    `From: pupil@example.org\nHere it is: ${answer}\n\nAgain: ${answer}\nCut: ${answer.slice(0, -60)}`,
  );
  await expect(sheet).toContainText("1 answer marked, 2 not marked");
  await expectAccessible(page);
  await sheet.getByLabel("Choose files").setInputFiles({
    name: "class.csv",
    mimeType: "text/csv",
    buffer: Buffer.from(others.join("\r\n")),
  });
  await expect(sheet).toContainText("300 answers marked", { timeout: 60_000 });
  await expect(sheet.getByRole("listitem").nth(1)).toContainText(
    /100 students.*Has # from home to lights.*also lets/,
  );

  await page.reload();
  await expect(sheet.getByRole("row", { name: "=Pupil" })).toContainText(
    /1 of 2.*right after 2 tries.*wrong/,
    { timeout: 60_000 },
  );
  const download = page.waitForEvent("download", { timeout: 60_000 });
  await sheet.getByRole("button", { name: "Export CSV" }).click();
  expect(readFileSync(await (await download).path(), "utf8")).toContain(
    `"'=Pupil",1,2,"right after 2 tries","wrong"`,
  );
  await sheet.getByRole("button", { name: "Student 0", exact: true }).click();
  await expect(teacher.card).toContainText("The answer of Student 0 does not pass: 0 of 2 right.");
  await expect(page.locator(".label").getByText("#", { exact: true })).toBeVisible();

  await page.goBack();
  await teacher.press("Back to my drawing");
  expect(await link(page)).toBe(working);
});

test("a lesson of the course is copied and changed", async ({ page }) => {
  const teacher = new Learner(page);
  await open(page, "#lesson/retry");
  await choose(page, "Lessons", "Copy this lesson");
  await expect(teacher.card).toContainText("Ready to share: 6 steps.");
  await teacher.press("Step 5");
  await teacher.card.getByText("My own goals", { exact: true }).click();
  await teacher.type(teacher.card.getByLabel("Count at, ms").last(), "9000\t");
  await expect(teacher.card).toContainText("Its solution fails. It does not come back in time.");
  await teacher.press("Get the links");
  await expect(page.getByRole("dialog")).toContainText("Step 5: Its solution fails.");
});

test("a clicker takes a presented lesson on, and progress moves by a link", async ({
  page,
  browser,
}) => {
  await open(page, "#lesson/topic");
  await choose(page, "File", "Present");
  for (const key of ["PageDown", "PageDown", "PageDown", "PageDown", "PageDown", "PageUp"])
    await page.keyboard.press(key);
  await expect(page.locator(".course h2")).toContainText("The garage light");
  await page.getByRole("button", { name: "Stop presenting" }).click();
  await choose(page, "Lessons", "Move my progress");

  const elsewhere = await visit(browser, await shown(page, "Link"));
  await expect(
    elsewhere.page.getByText("Your progress is in this browser now").first(),
  ).toBeVisible();
  await choose(elsewhere.page, "Lessons", "4. Topic");
  for (const name of ["Step 2, wrong", "Step 3, right first time"])
    await expect(elsewhere.card.getByRole("button", { name })).toBeVisible();
});
