// A worker thread that posts the markup of a built site's first screen.

import { parentPort, workerData } from "node:worker_threads";
import { visit } from "./simulated-browser.js";

const { app } = await visit(workerData);
// What a field holds is a property, which markup leaves out.
for (const input of app.querySelectorAll("input")) input.setAttribute("value", input.value);
parentPort?.postMessage(app.innerHTML);
