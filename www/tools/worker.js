// Runs the tools module away from the page. Each request gets one reply: `[text]`,
// `[null, why not]`, or `null` if the wasm could not be loaded.

// @ts-expect-error -- wasm-bindgen writes this file when the site is built.
import load, { runTool } from "./amqp-playground-tools.js";

const loaded = load().catch(console.error);

self.addEventListener("message", async ({ data }) => {
  try {
    self.postMessage((await loaded) ? [runTool(data)] : null);
  } catch (error) {
    const bug = `This failed through a bug in the playground, or for lack of memory. ${error}`;
    self.postMessage([null, typeof error === "string" ? error : bug]);
  }
});
