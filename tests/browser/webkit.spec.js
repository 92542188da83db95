// Playwright drives only its own patched WebKit, so this speaks WebDriver to the system's WebKitGTK.
import { spawn, spawnSync } from "node:child_process";
import { expect, test } from "@playwright/test";
import { host } from "../../tools/static-server.js";

const SIZES = [
  [320, 568],
  [390, 664],
  [844, 390],
  [820, 1180],
];
const installed = ["WebKitWebDriver", "xvfb-run"].every(
  (name) => spawnSync("which", [name]).status === 0,
);

async function startDriver() {
  const probe = await host("www");
  probe.close();
  const screen = ["--auto-servernum", "--server-args=-screen 0 1400x1400x24"];
  const command = [...screen, "WebKitWebDriver", `--port=${new URL(probe.url).port}`];
  const driver = spawn("xvfb-run", command, { detached: true, stdio: "ignore" });
  async function send(path, body) {
    const response = await fetch(probe.url + path, {
      method: body ? "POST" : "GET",
      body: JSON.stringify(body),
    });
    const { value } = await response.json();
    if (!response.ok) throw new Error(`${path}: ${value.error} ${value.message}`);
    return value;
  }
  return { send, stop: () => process.kill(-driver.pid) };
}

test("phones and tablets work in WebKit", async ({ baseURL }, info) => {
  test.skip(!installed, "Debian's webkit2gtk-driver and xvfb are not installed");
  test.slow();
  const { send, stop } = await startDriver();
  try {
    await expect(() => send("status")).toPass();
    const { sessionId } = await send("session", { capabilities: {} });
    const call = (path, body) => send(`session/${sessionId}/${path}`, body);
    const run = (script, ...args) => call("execute/sync", { script, args });
    const find = async (value) =>
      Object.values(await call("element", { using: "css selector", value }))[0];
    const click = async (selector) => call(`element/${await find(selector)}/click`, {});
    const outside = (selector) =>
      run(
        `return [...document.querySelectorAll(arguments[0])].filter((part) => {
          const { left, top, right, bottom } = part.getBoundingClientRect();
          return left < 0 || top < 0 || right > innerWidth + 1 || bottom > innerHeight + 1;
        }).map((part) => part.className)`,
        selector,
      );
    await call("timeouts", { implicit: 20_000 });
    await call("window/rect", { width: 1000, height: 1300 });
    for (const [width, height] of SIZES) {
      // Its window cannot be as small as a phone, but a frame can.
      await call("url", { url: "about:blank" });
      await run(
        `document.body.innerHTML = arguments[0]`,
        `<iframe src="${baseURL}#example/topic" width=${width} height=${height}></iframe>`,
      );
      await call("frame", { id: 0 });
      await find("#app .node.house");
      await expect
        .poll(() => outside(".node:not(.note), .palette button, .button.primary"))
        .toEqual([]);
      await click(".publish > .primary");
      await find(".house-picture .on");
      await click(".palette .queue");
      await click(".stage");
      await click(".prompt .primary");
      expect(await run("return playground.queues().length")).toBe(3);
      await info.attach(`${width}`, {
        body: Buffer.from(await call("screenshot"), "base64"),
        contentType: "image/png",
      });
      await click(".topbar > .primary");
      await find("dialog .copyable");
      expect(await outside("dialog")).toEqual([]);
    }
  } finally {
    stop();
  }
});
