// The pictures of docs/teaching.md.

import { deflateSync, inflateSync } from "node:zlib";

/** @typedef {import("@playwright/test").Page} Page */

/** @param {Page} page @param {string} name */
const press = (page, name) => page.getByRole("button", { name, exact: true }).click();

/** @param {Page} page @param {string} item */
async function choose(page, item) {
  await page.locator("summary", { hasText: "Lessons" }).click();
  await page.locator(".menu-item", { hasText: item }).click();
}

/** @type {import("../main.js").Scene} */
export async function teachingEditor(page) {
  await page.goto("#lesson/topic");
  await page.locator(".course").waitFor();
  await choose(page, "Copy this lesson");
  await page.getByText("Ready to share").waitFor();
  await press(page, "Step 5");
}

/** @type {import("../main.js").Scene} */
export async function teachingLinks(page) {
  await teachingEditor(page);
  await press(page, "Get the links");
  await page.getByLabel("Link for students").waitFor();
  return page.getByRole("dialog");
}

/** @type {import("../main.js").Scene} */
export async function teachingMarks(page) {
  await page.setViewportSize({ width: 1280, height: 900 });
  await teachingLinks(page);
  const address = await page.getByLabel("Link with solutions").inputValue();
  const exercise = inflateSync(Buffer.from(address.split(/#v\d\./)[1] ?? "", "base64url"));
  /** @param {string} destination @param {string} key @param {object} report */
  const rebound = (destination, key, report) => ({
    drawing: {
      unbind: [{ destination }],
      bindings: [{ source: "home", destination, routing_key: key }],
    },
    ...report,
  });
  const links = [1, 2, 3, 4, 5, 6].map((number) => {
    const json = JSON.parse(exercise.toString());
    const steps = [
      null,
      { marked: ["lights", "garage"] },
      { marked: number % 3 ? [] : ["garage"] },
      rebound("garage", number % 2 ? "house.garage.#" : "house.garage.*.#", { tries: number }),
      rebound("lights", "#.light", { tries: 1, shown: number === 4 }),
      { marked: ["backyard"] },
      number === 6 ? null : { marked: [] },
    ];
    json.exercise.answer = { name: `Student ${number}`, steps };
    return `#v2.${deflateSync(JSON.stringify(json)).toString("base64url")}`;
  });
  await press(page, "Mark answers…");
  const buffer = Buffer.from([...links, links[0]?.slice(0, 900)].join("\n"));
  await page
    .getByLabel("Choose files")
    .setInputFiles({ name: "inbox.txt", mimeType: "text/plain", buffer });
  await page.getByText("6 answers marked").waitFor();
  return page.getByRole("dialog");
}

/** @type {import("../main.js").Scene} */
export async function teachingEmbed(page) {
  await page.setViewportSize({ width: 600, height: 400 });
  await page.goto("?embed#lesson/default");
  await press(page, "Step 5");
}
