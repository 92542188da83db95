// A user who types, clicks, drags, undoes, reloads and changes vhost at random. After every step
// there is no page error, and the forms show what a reload shows. SEEDS=7,8 STEPS=200 tries others.
import { expect, test } from "@playwright/test";
import { centre, choose, drag, open, saved, tab, type } from "./helpers.js";

const SEEDS = (process.env.SEEDS ?? "1").split(",").map(Number);
const STEPS = Number(process.env.STEPS ?? 40);

const inHosts = (entries) =>
  ["shop", "lab"].flatMap((vhost) => entries.map((it) => ({ ...it, vhost })));
const bind = (source, destination, more) => ({
  source,
  destination,
  destination_type: "queue",
  ...more,
});
const DEFINITIONS = {
  exchanges: inHosts([
    { name: "orders", type: "topic" },
    { name: "tagged", type: "headers" },
  ]),
  queues: inHosts([{ name: "paid" }, { name: "late", arguments: { "x-message-ttl": 500 } }]),
  bindings: inHosts([
    bind("orders", "paid", { routing_key: "order.#" }),
    bind("tagged", "late", { arguments: { "x-match": "any", size: 1 } }),
  ]),
};
const WORDS = ["a.b", "#", "7", "2500", "-1", "1.5", "paid", "amq.x", " é", "", "x-note"];
const CONTROLS = ".inspect :is(input, select, textarea)";
const PARTS = ".world :is(.node .name, .label)";

/** The Lehmer generator of Park and Miller. It gives a whole number below the one asked for. */
function generator(seed) {
  let state = seed;
  const next = () => (state = (state * 48271) % 2147483647) / 2147483647;
  next();
  return (below) => Math.floor(next() * below);
}

/** Each returns a few words on what it did, or nothing if there was nothing to do it to. */
function moves(page, random) {
  const oneOf = (items) => items[random(items.length)];
  const any = async (selector) => oneOf(await page.locator(selector).all());
  const spot = async () => {
    const { x, y, width, height } = await page.locator(".stage").boundingBox();
    return { x: x + 160 + random(width - 320), y: y + 120 + random(height - 240) };
  };
  const control = async (selector) => {
    await tab(page, "Inspect");
    const found = await any(`.inspect :is(${selector}):not(:disabled, [aria-disabled])`);
    await found?.evaluate((it) => {
      for (let fold; (fold = it.closest("details:not([open])"));) fold.open = true;
    });
    return (
      found && [
        found,
        await found.evaluate((it) => it.ariaLabel ?? (it.labels[0] ?? it).textContent),
      ]
    );
  };
  const reload = async () => {
    await page.reload();
    await page.waitForFunction(() => window.playground);
    return "reloaded";
  };
  const answer = async () => {
    await drawn(page);
    if ((await page.locator(".prompt").count()) === 0) return "";
    const [word, key] = [oneOf(WORDS), oneOf(["Enter", "Enter", "Escape"])];
    await page.keyboard.type(word);
    await page.keyboard.press(key);
    await drawn(page);
    if (await page.locator(".prompt").count()) {
      await expect(page.locator(".prompt").getByRole("alert")).toBeVisible();
      await page.keyboard.press("Escape");
    }
    return `, answered "${word}" and ${key}`;
  };
  const clicking = (clickCount) => async () => {
    const part = await any(PARTS);
    if (!part) return;
    const [{ x, y }, text] = [await centre(part), await part.textContent()];
    if (!(await isOnCanvas(page, x, y))) return;
    await page.mouse.click(x, y, { clickCount });
    return `clicked ${text} ${clickCount} times${await answer()}`;
  };
  const typing = async () => {
    const [field, label] = (await control("input:not([type]), textarea")) ?? [];
    if (!field) return;
    const word = oneOf(WORDS);
    const isName = (await field.getAttribute("placeholder")) === "name";
    await type(field, isName ? `${word}\t${oneOf(WORDS)}\t` : `${word}\t`);
    return `typed "${word}" in ${label}`;
  };
  const choosing = async () => {
    const [list, label] = (await control("select")) ?? [];
    await list?.selectOption({ index: random(await list.locator("option").count()) });
    return list && `chose in ${label}`;
  };
  const pressing = async () => {
    const [button, label] = (await control("button, [type=checkbox]")) ?? [];
    await button?.click();
    const answered = await answer();
    if (await page.getByRole("dialog").count()) await page.keyboard.press("Escape");
    return button && `pressed ${label}${answered}`;
  };
  const dragging = (selector) => async () => {
    const from = await any(selector);
    const at = from && (await centre(from));
    if (!at || !(await isOnCanvas(page, at.x, at.y))) return;
    await drag(page, at, random(2) ? await spot() : await centre(await any(".node .name")));
    return `dragged ${selector}${await answer()}`;
  };
  const adding = async () => {
    await page.locator(".stage").focus();
    await page.keyboard.type(`${1 + random(4)}\n`);
    return `added a node${await answer()}`;
  };
  const using = (name) => async () => {
    await page.getByRole("button", { name, exact: true }).click({ force: true });
    return name;
  };
  const visiting = async () => {
    await page.locator(".vhosts summary").click();
    await page.locator(".vhosts .menu-item").nth(random(2)).click();
    return "changed vhost";
  };
  return [
    ...[typing, typing, typing, typing, typing, choosing, choosing, pressing, pressing],
    ...[clicking(1), clicking(1), clicking(1), clicking(2), adding],
    ...[dragging(".node .name"), dragging(".node .handle.out")],
    ...[using("Undo"), using("Undo"), using("Redo"), using("Publish"), reload, visiting],
  ];
}

function isOnCanvas(page, x, y) {
  return page.evaluate(
    ([x, y]) => {
      const found = document.elementFromPoint(x, y);
      return Boolean(found?.closest(".stage") && !found.closest("button, a, summary"));
    },
    [x, y],
  );
}

function drawn(page) {
  return page.evaluate(() => new Promise((done) => requestAnimationFrame(() => setTimeout(done))));
}

/** What Inspect shows. A refused field has no value, and rows of names and values have no order. */
function form(page) {
  return page.locator(".inspect").evaluate((root) => {
    const valueOf = (it) => (it.type === "checkbox" ? it.checked : it.value);
    return [...root.querySelectorAll(".field")].map((field) => {
      const label = field.querySelector("label, legend")?.textContent;
      if (field.querySelector(":is(input, textarea):invalid")) {
        return { label, refusal: field.querySelector("[role=alert]")?.textContent };
      }
      const rows = [...field.querySelectorAll(".pair")];
      const pairs = rows.map((row) => [...row.querySelectorAll("input")].map(valueOf));
      const control = field.querySelector("input, select, textarea");
      const meant = pairs.map(
        ([name, value]) =>
          `${name}=${value
            .trim()
            .replace(/^"(.*)"$/, "$1")
            .trim()}`,
      );
      return {
        label,
        value: rows.length ? meant.filter((it) => it !== "=").sort() : control && valueOf(control),
      };
    });
  });
}

/** Reloads a second tab that has this one's address and history entry, so that Undo lives on here. */
async function reloadTwin(page, twin) {
  const entry = await page.evaluate(() => [history.state, location.href]);
  await twin.evaluate(([state, address]) => history.replaceState(state, "", address), entry);
  await twin.reload();
  await twin.waitForFunction(() => window.playground);
}

/** Selects in the twin the node or binding whose form the page shows. False if that is not one. */
async function selectAlike(page, twin) {
  const place = (selector) =>
    page
      .locator(selector)
      .evaluateAll((all) => [
        all.length,
        all.map((it, at) => it.matches(".selected") && at).filter((at) => at !== false),
      ]);
  const [[nodes, selected], [labels, picked]] = [
    await place(".node"),
    await place(".world .label"),
  ];
  const isWhole =
    nodes === (await twin.locator(".node").count()) &&
    labels === (await twin.locator(".world .label").count());
  if (!isWhole || selected.length > 1) return false;
  if (selected.length) await twin.locator(".node").nth(selected[0]).press("Enter");
  else if (picked.length) {
    const { x, y } = await centre(twin.locator(".world .label").nth(picked[0]));
    await twin.mouse.click(x, y);
    await drawn(twin);
    if (
      !(await twin
        .locator(".world .label")
        .nth(picked[0])
        .evaluate((it) => it.matches(".selected")))
    )
      return false;
  } else if (await page.locator(".wire.selected").count()) return false;
  await tab(twin, "Inspect");
  const opened = await page
    .locator(".inspect .entry")
    .evaluateAll((all) => all.findIndex((it) => it.ariaExpanded === "true"));
  if (opened >= 0) await twin.locator(".inspect .entry").nth(opened).dispatchEvent("click");
  await drawn(twin);
  return true;
}

for (const seed of SEEDS) {
  test(`a random user's forms show what a reload shows, seed ${seed}`, async ({
    page,
    context,
  }) => {
    test.setTimeout(STEPS * 10_000);
    const [twin, errors, story] = [await context.newPage(), [], []];
    for (const it of [page, twin]) {
      it.on("pageerror", (error) => errors.push(error.message));
      await open(it, "#example/topic");
    }
    await page.evaluate((text) => window.playground.open(text), JSON.stringify(DEFINITIONS));
    await choose(page, "vhost", "shop");
    const random = generator(seed);
    const repertoire = moves(page, random);
    let compared = 0;
    while (story.length < STEPS) {
      const did = await repertoire[random(repertoire.length)]();
      if (!did) continue;
      story.push(did);
      const said = `step ${story.length}, after: ${story.slice(-6).join("; ")}`;
      await tab(page, "Inspect");
      await reloadTwin(page, twin);
      expect(await saved(twin), said).toEqual(await saved(page));
      const vhost = (it) => it.locator(".vhosts summary").textContent();
      expect(await vhost(twin), said).toBe(await vhost(page));
      if ((await page.locator(CONTROLS).count()) && (await selectAlike(page, twin))) {
        const [shown, again] = [await form(page), await form(twin)];
        const isRefused = (at) => "refusal" in (shown[at] ?? {});
        expect(
          shown.filter((it, at) => isRefused(at) && !it.refusal),
          said,
        ).toEqual([]);
        const accepted = (fields) => fields.filter((_, at) => !isRefused(at));
        expect(accepted(again), said).toEqual(accepted(shown));
        compared += 1;
      }
      expect(errors, said).toEqual([]);
    }
    expect(compared).toBeGreaterThan(STEPS / 2);
  });
}
