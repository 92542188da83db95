// The wasm that the page loads its tools from. index.js exports its public part.

import { existsSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { SITE } from "./site.js";

/** @import { Finding, Topology } from "./index.js" */

/**
 * A part of a topology, by the list of a definitions file that holds it.
 * @typedef {object} About
 * @property {"queues" | "exchanges" | "bindings" | "policies" | "operator_policies"} list
 * @property {string} name of a binding, its destination
 * @property {string} source
 * @property {string} routing_key
 */

/**
 * What only the command uses, from src/js/command.rs.
 * @typedef {object} ForTheCommand
 * @property {(text: string) => Topology[]} parseAll in the order of `vhosts`
 * @property {(topology: Topology) => [Finding, About[]][]} checkWithParts
 * @property {(topologies: Topology[], format: string) => string[]} exportAll it frees the topologies
 * @property {(topology: Topology) => string[]} exportCautions
 * @property {(topology: Topology, message: import("./index.js").Message) => string[]} nearestFirst
 * @property {() => string[]} ruleNames
 */

const stem = join(SITE, "tools", "amqp-playground-tools");
if (!existsSync(`${stem}.js`)) throw new Error(`${SITE} holds no built site. Run ./dev build.`);

// Loaded without `await`, so that `require("amqp-playground")` works too.
const loaded = createRequire(import.meta.url)(`${stem}.js`);
loaded.initSync({ module: readFileSync(`${stem}_bg.wasm`) });

/** @type {typeof import("./index.js") & ForTheCommand} */
export const engine = loaded;

/**
 * Finalizers run only between tasks, which is too late for a loop over thousands of vhosts.
 * @param {Topology} topology
 */
export function free(topology) {
  Reflect.get(topology, "free").call(topology);
}
