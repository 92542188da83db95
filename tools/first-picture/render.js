// A worker thread that runs a built site's wasm in a simulated browser, and posts the markup of its
// first screen. The simulation lays nothing out, so it is told the size of the stage.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { parentPort, workerData } from "node:worker_threads";
import { Window } from "happy-dom";

/** @type {{ site: string, script: string, wasm: string, width: number, height: number }} */
const { site, script, wasm, width, height } = workerData;

const window = new Window({ url: "http://localhost/#example/topic", width, height, console });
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
/** Reports once, as a browser's does when it starts to observe. */
class ResizeObserver {
  /** @param {() => void} resized */
  constructor(resized) {
    this.observe = () => setImmediate(resized);
  }
}
Object.assign(globalThis, { window, self: window, Window, fetch: fetchFile, ResizeObserver });

const source = readFileSync(join(site, script), "base64");
const engine = await import(`data:text/javascript;base64,${source}`);
engine.initSync({ module: readFileSync(join(site, wasm)) });
await engine.startPage(engine.Broker, engine.Topology);

const app = window.document.body.children[0];
let markup;
do {
  markup = app.innerHTML;
  await setTimeout(300);
} while (markup !== app.innerHTML);

// What a field holds is a property, which markup leaves out.
for (const input of app.querySelectorAll("input")) input.setAttribute("value", input.value);
parentPort?.postMessage(app.innerHTML);
