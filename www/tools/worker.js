// Runs the tools module away from the page. Each request gets one reply: `[text]`,
// `[null, why not]`, or `null` if the wasm could not be loaded.

// @ts-expect-error -- wasm-bindgen writes this file when the site is built.
import load, { runTool } from "./amqp-playground-tools.js";

const loaded = load().catch(console.error);

const worker = /** @type {DedicatedWorkerGlobalScope} */ (self);

worker.addEventListener("message", async ({ data }) => {
  try {
    worker.postMessage((await loaded) ? [runTool(data)] : null);
  } catch (error) {
    const bug = `This failed through a bug in the playground, or for lack of memory. ${error}`;
    worker.postMessage([null, typeof error === "string" ? error : bug]);
  }
});
