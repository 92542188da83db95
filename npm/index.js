// `Broker` and `Topology` for Node, from the wasm that the page loads its tools from.

import { existsSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { SITE } from "./site.js";

const stem = join(SITE, "tools", "amqp-playground-tools");
if (!existsSync(`${stem}.js`)) throw new Error(`${SITE} holds no built site. Run ./dev build.`);

// Loaded without `await`, so that `require("amqp-playground")` works too.
const engine = createRequire(import.meta.url)(`${stem}.js`);
engine.initSync({ module: readFileSync(`${stem}_bg.wasm`) });

export const { Broker, Topology } = engine;
