// Runs a built site's wasm without a browser. It takes over the globals, so each run needs a thread
// of its own. The simulation lays nothing out, so it is told the size of the stage.

import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { Worker } from "node:worker_threads";
import { Window } from "happy-dom";

/**
 * The paths of the wasm and its script, as a built site's page links them.
 * @param {string} site
 */
export function engineOf(site) {
  const page = readFileSync(join(site, "index.html"), "utf8");
  const [script, wasm] = ["engine-js", "engine-wasm"].map((id) =>
    join(site, String(page.match(new RegExp(`id="${id}"[^>]* href="([^"]+)"`))?.[1])),
  );
  return { script, wasm };
}

/** @typedef {{ site: string, wasm: string, hash: string, width: number, height: number }} Visit */

/**
 * Runs a script that makes this visit, in a thread of its own, and returns what it posts.
 * @param {URL} script
 * @param {Visit} workerData
 */
export async function inThread(script, workerData) {
  const worker = new Worker(script, { workerData });
  const [posted] = await once(worker, "message");
  await worker.terminate();
  return posted;
}

/**
 * Makes a first visit, and returns once the screen is still.
 * @param {Visit} visit
 */
export async function visit({ site, wasm, hash, width, height }) {
  const window = new Window({ url: `http://localhost/${hash}`, width, height, console });
  window.document.body.innerHTML = '<div id="app"></div>';
  Object.defineProperties(window.HTMLElement.prototype, {
    clientWidth: { value: width },
    clientHeight: { value: height },
  });
  /** @param {Request} request */
  const fetchFile = async ({ url }) =>
    new window.Response(
      readFileSync(join(site, new URL(url, window.location.href).pathname), "utf8"),
    );

  // The wasm looks for the browser's classes and functions on the global object.
  for (const name of Object.keys(window)) {
    if (
      /^[A-Z]/.test(name) &&
      (!(name in globalThis) || /Event|Request|Response|Headers/.test(name))
    ) {
      Reflect.set(globalThis, name, Reflect.get(window, name));
    }
  }
  Object.assign(window, { fetch: fetchFile });
  Object.assign(globalThis, { window, self: window, Window, fetch: fetchFile, ResizeObserver });

  const source = readFileSync(engineOf(site).script, "base64");
  const engine = await import(`data:text/javascript;base64,${source}`);
  const exports = engine.initSync({ module: readFileSync(wasm) });
  await engine.startPage(engine.Broker, engine.Topology);

  const app = window.document.body.children[0];
  let markup;
  do {
    markup = app.innerHTML;
    await setTimeout(300);
  } while (markup !== app.innerHTML);
  return { app, exports };
}

/** Reports once, as a browser's does when it starts to observe. */
class ResizeObserver {
  /** @param {() => void} resized */
  constructor(resized) {
    this.observe = () => setImmediate(resized);
  }
}
