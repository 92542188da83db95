// A small change to a large topology, in the npm package.

import { services } from "./drawings.js";
import { duration, figure } from "./report.js";

const QUEUES = 10_000;
const CHANGED = 10;

/** @returns {AsyncGenerator<import("./report.js").Row>} */
export async function* diff() {
  const { Topology } = await import("../../npm/index.js");
  const older = services(QUEUES);
  const file = JSON.parse(older);
  for (let n = 0; n < CHANGED; n++) file.bindings[n * 1999].routing_key = `moved-${n}.*`;
  const newer = JSON.stringify(file);

  let [opening, comparing] = [Infinity, Infinity];
  for (let round = 0; round < 5; round++) {
    const start = performance.now();
    const [before, after] = [older, newer].map((text) => Topology.parse(text));
    const opened = performance.now();
    const { routing, complete } = before.diff(after);
    comparing = Math.min(comparing, performance.now() - opened);
    opening = Math.min(opening, opened - start);
    if (!complete || routing.length !== 2 * CHANGED) throw new Error("The diff miscounted.");
  }
  const times = [comparing, opening].map((ms) => duration(ms * 1e6)).join(", ");
  yield {
    what: "Diff two topologies of 10,000 queues that differ in ten bindings, against opening both",
    measured: `**${figure(comparing / opening)}×** the time (${times})`,
    target: "3× or less",
    met: comparing <= 3 * opening,
  };
}
