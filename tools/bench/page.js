// The page itself. Each scene also checks that what it measured really happened.

import assert from "node:assert/strict";
import * as drawings from "./drawings.js";
import { duration, figure, megabytes, whole } from "./report.js";
import { frameRate, idleRate, memory, open, repeat, withPage } from "./session.js";

/** @typedef {import("./report.js").Row} Row */
/** @typedef {import("./session.js").Page} Page */

const AT_REST = "#example/topic";
const SCENE_MS = 4000;

/**
 * @param {string} what
 * @param {{ fps: number, cpuMs: number }} busy
 * @param {number} idle
 * @param {number} least
 * @returns {Row}
 */
function frameRow(what, { fps, cpuMs }, idle, least) {
  return {
    what,
    measured:
      `**${(fps / idle).toFixed(2)}** of the idle frame rate ` +
      `(${whole(fps)} of ${whole(idle)} a second, ${cpuMs.toFixed(1)} ms of CPU a frame)`,
    target: `${least} or more`,
    met: fps / idle >= least,
  };
}

/**
 * The idle rate is the small drawing's, before the large one is opened.
 * @template T
 * @param {string} text
 * @param {(page: Page, idle: number) => Promise<T>} use
 */
function withDrawing(text, use) {
  return withPage(AT_REST, async (page) => {
    const idle = await idleRate(page);
    await open(page, text);
    const ungroup = page.getByRole("button", { name: "Show every node" });
    if (await ungroup.isVisible()) await ungroup.click();
    await page.waitForTimeout(1500);
    return use(page, idle);
  });
}

/** @param {Page} page */
function enqueued(page) {
  return page.evaluate(() => ({
    at: performance.now(),
    counts: playground.queues().map(({ enqueued }) => enqueued),
  }));
}

/** @param {Page} page */
const painted = async (page) => Number(await page.locator(".stage").getAttribute("data-frames"));

/** @returns {AsyncGenerator<Row>} */
export async function* fanout() {
  for (const queues of [200, 1000, 10_000]) {
    yield await withDrawing(drawings.fanout(queues), async (page, idle) => {
      await page.evaluate(() => {
        setInterval(() => playground.publish({ exchange: "events" }), 1000);
      });
      await page.waitForTimeout(2000);
      const busy = await frameRate(page, () => page.waitForTimeout(SCENE_MS));
      assert((await enqueued(page)).counts.every((count) => count > 0));
      return frameRow(`Fanout to ${whole(queues)} queues, a publish a second`, busy, idle, 0.9);
    });
  }
}

/** @returns {AsyncGenerator<Row>} */
export async function* capacity() {
  yield* await withPage("#example/capacity", async (page) => {
    const idle = await idleRate(page);
    await page.getByRole("button", { name: "Play", exact: true }).click();
    await page.waitForTimeout(3000);
    const before = await enqueued(page);
    const busy = await frameRate(page, () => page.waitForTimeout(2 * SCENE_MS));
    const { at, counts } = await enqueued(page);
    const rate = (1000 * counts.length * (counts[0] - before.counts[0])) / (at - before.at);
    const exact = new Set(counts).size === 1;
    return [
      frameRow("`#example/capacity` running", busy, idle, 0.5),
      {
        what: "The same, against real time",
        measured: `**${figure(rate)}** enqueues a second; the queues' counters ${exact ? "agree" : "differ"}`,
        target: "200,000 (within 2%)",
        met: exact && rate >= 196_000,
      },
    ];
  });
}

/** @returns {AsyncGenerator<Row>} */
export async function* overload() {
  yield await withDrawing(drawings.rejectLoop(), async (page, idle) => {
    await page.evaluate(() => playground.publish({ exchange: "events" }));
    await page.waitForTimeout(1000);
    const busy = await frameRate(page, () => page.waitForTimeout(SCENE_MS));
    assert((await enqueued(page)).counts[0] > 10_000);
    return frameRow("A reject loop that doubles its messages", busy, idle, 0.5);
  });
  yield await withPage("#example/capacity", async (page) => {
    const idle = await idleRate(page);
    await page.getByRole("button", { name: "Play", exact: true }).click();
    await page.waitForTimeout(3 * SCENE_MS);
    const before = await enqueued(page);
    const busy = await frameRate(page, async () => {
      await page.getByRole("slider").first().click();
      await page.waitForTimeout(1500);
    });
    assert((await enqueued(page)).counts[0] < before.counts[0]);
    return frameRow("A rewind of `#example/capacity`", busy, idle, 0.5);
  });
}

/**
 * Moves the mouse in a circle with a button down.
 * @param {Page} page
 * @param {{ x: number, y: number }} from
 * @param {"left" | "middle"} button
 */
async function circle(page, { x, y }, button) {
  await page.mouse.move(x, y);
  await page.mouse.down({ button });
  const busy = await frameRate(page, () =>
    repeat(SCENE_MS, (t) => page.mouse.move(x + 150 * Math.sin(3 * t), y + 100 * Math.sin(2 * t))),
  );
  await page.mouse.up({ button });
  return busy;
}

/** @returns {AsyncGenerator<Row>} */
export async function* gestures() {
  yield* await withDrawing(drawings.services(1920), async (page, idle) => {
    const centre = { x: 540, y: 420 };
    const view = () => page.locator(".world").getAttribute("style");
    const link = () => page.evaluate(() => playground.topology().toLink());
    /** @type {Row[]} */
    const rows = [];
    /**
     * @param {string} what
     * @param {() => Promise<string | null>} state what the gesture must change
     * @param {() => Promise<{ fps: number, cpuMs: number }>} gesture
     */
    const measure = async (what, state, gesture) => {
      const before = await state();
      rows.push(frameRow(`${what}, 2,000 nodes`, await gesture(), idle, 0.8));
      assert.notEqual(await state(), before, `${what} had no effect`);
      await page.waitForTimeout(500);
    };

    await measure("Pan with all in view", view, () => circle(page, centre, "middle"));
    await page.mouse.move(centre.x, centre.y);
    await measure("Zoom in and out", view, () =>
      frameRate(page, () => repeat(SCENE_MS, (t) => page.mouse.wheel(0, t % 2 < 1 ? -30 : 28))),
    );

    await page.getByRole("button", { name: "Find a node" }).click();
    await page.keyboard.type("service-1000");
    await page.keyboard.press("Enter");
    await page.waitForTimeout(1000);
    const node = page.getByRole("group", { name: "queue service-1000", exact: true });
    const box = await node.locator(".name").boundingBox();
    assert(box);
    await measure("Drag a node", link, () => circle(page, { x: box.x + 5, y: box.y + 5 }, "left"));
    await measure("Pan close up", view, () => circle(page, centre, "middle"));
    return rows;
  });
}

/** @returns {AsyncGenerator<Row>} */
export async function* typing() {
  yield await withDrawing(drawings.manyBindings(10_000), async (page, idle) => {
    const [field, key] = [page.getByLabel("Routing key", { exact: true }), "app4200.eu.created"];
    await field.fill("");
    const busy = await frameRate(page, () => field.pressSequentially(key, { delay: 150 }));
    await page.getByText(/would reach.*queue-0/i).waitFor();
    return frameRow("Type a key, 10,000 bindings", busy, idle, 0.8);
  });
}

/** @param {number} queues */
async function importCost(queues) {
  const once = () =>
    withPage(AT_REST, async (page) => {
      const ms = await open(page, drawings.services(queues), { check: true });
      const bytes = await memory(page);
      assert.equal((await enqueued(page)).counts.length, queues);
      return { ms, bytes };
    });
  return [await once(), await once(), await once()].sort((a, b) => a.ms - b.ms)[0];
}

/** @returns {AsyncGenerator<Row>} */
export async function* imports() {
  const [small, large] = [await importCost(1000), await importCost(10_000)];
  const [time, space] = [large.ms / small.ms, large.bytes / small.bytes];
  yield {
    what: "Import, lay out, check and show 10,000 queues against 1,000",
    measured:
      `**${figure(time)}×** the time (${duration(large.ms * 1e6)}, ${duration(small.ms * 1e6)}), ` +
      `**${figure(space)}×** the memory (${megabytes(large.bytes)}, ${megabytes(small.bytes)})`,
    target: "15× or less",
    met: time <= 15 && space <= 15,
  };
  yield await withPage(AT_REST, async (page) => {
    const ms = await open(page, drawings.unbound(50_000));
    await page.evaluate(() => playground.publish({ exchange: "", routing_key: "queue-49999" }));
    const arrived = () => playground.queues().some(({ enqueued }) => enqueued);
    await page.waitForFunction(arrived, null, { polling: 1000 });
    const reached = await page.evaluate(() => playground.queues().filter((it) => it.enqueued));
    return {
      what: "Open 50,000 queues and route through the default exchange",
      measured: `opens in **${duration(ms * 1e6)}**, with ${megabytes(await memory(page))}`,
      target: "arrives",
      met: reached.length === 1 && reached[0].name === "queue-49999",
    };
  });
}

/** @returns {AsyncGenerator<Row>} */
export async function* rest() {
  yield await withPage(AT_REST, async (page) => {
    await page.evaluate(() => playground.publish({ exchange: "home", routing_key: "a.light" }));
    await page.waitForTimeout(7000);
    const before = await painted(page);
    assert(before > 0);
    await page.waitForTimeout(2000);
    const frames = (await painted(page)) - before;
    return {
      what: "Nothing moving, after a publish",
      measured: `**${frames}** frames drawn in 2 s`,
      target: "none",
      met: frames === 0,
    };
  });
}
