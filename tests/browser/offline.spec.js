import { readFileSync, writeFileSync } from "node:fs";
import { expect } from "@playwright/test";
import { filesOf } from "../../tools/release.js";
import { exportAs, playTopic, queueNames, test } from "./hosting.js";

test.use({ serviceWorkers: "allow" });

async function firstVisit(page, site) {
  await page.goto(`${site.url}#example/fanout`);
  await page.waitForFunction(() => navigator.serviceWorker.controller?.state === "activated");
}

/** Changes the page itself, and a file that it fetches later. */
function upload(site) {
  for (const [path, from, to] of [
    ["index.html", '<html lang="en"', '<html lang="en" data-release="second"'],
    ["examples/topic.json", '"lights"', '"lamps"'],
  ]) {
    const file = `${site.folder}/${path}`;
    writeFileSync(file, readFileSync(file, "utf8").replaceAll(from, to));
  }
}

/** Has the browser look for a new release, and returns the state in which its worker ends up. */
const update = (page) =>
  page.evaluate(async () => {
    const registration = await navigator.serviceWorker.ready;
    await registration.update();
    const worker = registration.installing ?? registration.waiting ?? registration.active;
    while (!["activated", "redundant"].includes(worker.state)) {
      await new Promise((changed) => worker.addEventListener("statechange", changed));
    }
    return worker.state;
  });

/** The release of the page, and that of the example which it would fetch now. */
const releases = (page) =>
  page.evaluate(async () => {
    const example = await (await fetch("examples/topic.json")).text();
    return [
      document.documentElement.dataset.release ?? "first",
      example.includes('"lamps"') ? "second" : "first",
    ];
  });

test("after one visit, every example and lesson is there offline", async ({ page, site }) => {
  await firstVisit(page, site);
  site.close();

  const later = await page.context().newPage();
  await later.goto(`${site.url}index.html?from=class#example/topic`);
  await playTopic(later);
  const data = filesOf(site.folder).filter((path) => /^(examples|lessons)\//.test(path));
  expect(data.some((path) => path.startsWith("lessons/"))).toBe(true);
  const fetched = await later.evaluate(
    (paths) => Promise.all(paths.map(async (path) => (await fetch(path)).text())),
    data,
  );
  expect(fetched).toEqual(data.map((path) => readFileSync(`${site.folder}/${path}`, "utf8")));
});

test("after one visit, the tools are there offline", async ({ page, site }) => {
  await firstVisit(page, site);
  site.close();
  await expect(await exportAs(page, "Python")).toContainText("import pika");
  await page.reload();
  await expect(await exportAs(page, "Go")).toContainText("package main");
});

test("an open tab gets the tools of its own release", async ({ page, site }) => {
  await firstVisit(page, site);
  const wasm = `${site.folder}/tools/amqp-playground-tools_bg.wasm`;
  writeFileSync(wasm, readFileSync(wasm, "latin1").replace("import pika", "import next"), "latin1");
  site.release();
  expect(await update(page)).toBe("activated");

  await expect(await exportAs(page, "Python")).toContainText("import pika");
  await page.reload();
  await expect(await exportAs(page, "Python")).toContainText("import next");
});

test("a reload gets a new release, and an open tab keeps its own", async ({ page, site }) => {
  await firstVisit(page, site);
  upload(site);
  site.release();
  expect(await update(page)).toBe("activated");

  const later = await page.context().newPage();
  await later.goto(`${site.url}#example/topic`);
  expect(await queueNames(later)).toEqual(["garage", "lamps"]);
  expect(await releases(later)).toEqual(["second", "second"]);
  expect(await releases(page)).toEqual(["first", "first"]);

  await page.reload();
  expect(await releases(page)).toEqual(["second", "second"]);
  await expect(async () => {
    await page.reload();
    expect(await page.evaluate(() => caches.keys())).toHaveLength(1);
  }).toPass();
});

test("a tab left open learns of a new release", async ({ page, site }) => {
  await firstVisit(page, site);
  const offer = page.getByRole("complementary", { name: "New version" });
  await expect(offer).toBeHidden();
  upload(site);
  site.release();
  await page.evaluate(() => document.dispatchEvent(new Event("visibilitychange")));
  await expect(offer).toBeVisible();
  expect(await releases(page)).toEqual(["first", "first"]);

  const reloaded = page.waitForEvent("load");
  await offer.getByRole("button", { name: "Reload" }).click();
  await reloaded;
  expect(await releases(page)).toEqual(["second", "second"]);
});

test("a tab that was reloaded past the cache keeps its release too", async ({ page, site }) => {
  await firstVisit(page, site);
  const reloaded = page.waitForEvent("load");
  await (await page.context().newCDPSession(page)).send("Page.reload", { ignoreCache: true });
  await reloaded;
  await queueNames(page);
  expect(await update(page)).toBe("activated");
  upload(site);
  site.release();
  expect(await update(page)).toBe("activated");
  await expect(page.getByRole("complementary", { name: "New version" })).toBeVisible();
  expect(await releases(page)).toEqual(["first", "first"]);
});

test("a half-uploaded release is not taken", async ({ page, site }) => {
  await firstVisit(page, site);
  const example = `${site.folder}/examples/topic.json`;
  const old = readFileSync(example);
  upload(site);
  site.release();
  writeFileSync(example, old);

  expect(await update(page)).toBe("redundant");
  await page.reload();
  expect(await releases(page)).toEqual(["first", "first"]);
});

test("a development build clears away a release at the same address", async ({ page, site }) => {
  await firstVisit(page, site);
  upload(site);
  writeFileSync(`${site.folder}/service-worker.js`, readFileSync("www/service-worker.js"));
  await update(page);
  await page.reload();
  expect(await releases(page)).toEqual(["second", "second"]);
});
