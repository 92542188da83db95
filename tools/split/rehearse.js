// A worker thread that makes a first visit and a first publish with an instrumented wasm, and posts
// the number of each function that ran.

import { setTimeout } from "node:timers/promises";
import { parentPort, workerData } from "node:worker_threads";
import { visit } from "../first-picture/simulated-browser.js";

const { exports } = await visit(workerData);
const key = /** @type {HTMLInputElement} */ (window.document.getElementById("routing-key"));
for (const typed of ["house.attic.light", "nowhere"]) {
  key.focus();
  key.value = typed;
  key.dispatchEvent(new InputEvent("input", { bubbles: true }));
  await setTimeout(100);
  key.form?.requestSubmit();
  await setTimeout(2500);
}
const page = Reflect.get(window, "playground");
page.publish({ exchange: "", routing_key: page.queues()[0].name });
for (const leaving of ["blur", "visibilitychange", "beforeunload", "pagehide"]) {
  window.document.dispatchEvent(new Event(leaving, { bubbles: true }));
}

// Binaryen's profile: 8 bytes of hash, then for each function when it first ran, or 0.
const size = exports.__write_profile(0, 0);
const start = exports.__wbindgen_malloc(size, 4);
exports.__write_profile(start, size);
const firstRuns = new Uint32Array(exports.memory.buffer, start, size / 4).subarray(2);
parentPort?.postMessage([...firstRuns.keys()].filter((number) => firstRuns[number]));
