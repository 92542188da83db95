// Work that could freeze a page, each at two sizes, and the memory of a full broker.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { loadWasm } from "./core.js";
import * as drawings from "./drawings.js";
import { duration, figure, megabytes, whole } from "./report.js";

/** @typedef {import("./report.js").Row} Row */
/** @typedef {Awaited<ReturnType<typeof loadWasm>>} Engine */
/** @typedef {(engine: Engine, size: number) => () => void} Case sets up, and returns the work */

const { times } = drawings;

/**
 * A tenth as many policies as queues, so that both grow.
 * @param {(index: number) => string} pattern
 * @returns {Case}
 */
const policies =
  (pattern) =>
  ({ Topology }, size) => {
    const text = drawings.underPolicies(size, times(size / 10, pattern));
    return () => void Topology.parse(text).check();
  };

/** @type {Case} */
function longBindings({ Topology }, size) {
  const key = (/** @type {number} */ n) => `${"*.#.".repeat(60)}${n}`;
  const topology = Topology.parse(drawings.boundBy(times(size, key)));
  const message = { exchange: "events", routing_key: `${"a.".repeat(120)}x` };
  return () => assert.equal(topology.explain(message).length, size);
}

/** @type {Case} */
function manyKeys({ Topology }, size) {
  const topology = Topology.parse(drawings.boundBy(times(size, (n) => `*.${n}`)));
  const message = { exchange: "events", headers: { CC: times(size, (n) => `a.${2 * n}`) } };
  return () => assert.equal(topology.explain(message).length, size);
}

/** @type {Case} */
function newestFirst({ Broker }, size) {
  const broker = new Broker();
  const ids = times(size, (index) => `m${index}`);
  broker.apply({ op: "queue.declare", name: "jobs" });
  broker.apply({ op: "basic.consume", queue: "jobs", consumer: "worker" });
  for (const id of ids)
    broker.apply({ op: "basic.publish", exchange: "", routing_key: "jobs", id });
  return () => {
    for (const id of ids.reverse())
      assert(broker.apply({ op: "basic.ack", consumer: "worker", id }).ok);
  };
}

/** @type {Case} */
function chain({ Topology }, size) {
  const text = drawings.chain(size);
  return () => void Topology.parse(text).warnings;
}

/** @type {[string, number, Case][]} */
const CASES = [
  [
    "Open and check N queues, with N/10 policies that have `\\|`",
    10_000,
    policies((n) => `^(queue-${n}|team-${n})$`),
  ],
  [
    "The same, with policies that have no plain text",
    10_000,
    policies((n) => `^[a-z]{${1 + (n % 9)}}\\W[A-Z]{${1 + (n % 7)},${8 + n}}$`),
  ],
  ["Explain a key of 121 words to N wildcard bindings as long", 8000, longBindings],
  ["Explain N `CC` keys to N bindings", 8000, manyKeys],
  ["Ack N messages, newest first", 40_000, newestFirst],
  ["Open a chain of N exchanges", 40_000, chain],
];

/** @param {() => void} work */
function nanoseconds(work) {
  const start = performance.now();
  work();
  return (performance.now() - start) * 1e6;
}

/**
 * In a process of its own. Node shares optimised code between instances, so the second would be warm.
 * @param {number} place
 * @param {number} size
 */
function coldNanoseconds(place, size) {
  const args = [import.meta.filename, String(place), String(size)];
  return Number(execFileSync(process.execPath, args, { encoding: "utf8" }));
}

/** @returns {AsyncGenerator<Row>} */
export async function* scale() {
  for (const [place, [what, size]] of CASES.entries()) {
    const [large, small] = [size, size / 10].map((size) => coldNanoseconds(place, size));
    yield {
      what: `${what}: ${whole(size)} against ${whole(size / 10)}`,
      measured: `**${figure(large / small)}×** the time (${duration(large)}, ${duration(small)})`,
      target: "15× or less",
      met: large <= 15 * small,
    };
  }
  const { Topology } = await loadWasm();
  const [tooMany, most] = [drawings.unbound(150_000), drawings.unbound(100_000)];
  const refusing = nanoseconds(() => assert.throws(() => Topology.parse(tooMany), /100,000/));
  const opening = nanoseconds(() => void Topology.parse(most).warnings);
  yield {
    what: "Refuse 150,000 queues, against opening 100,000",
    measured: `**${figure(refusing / opening)}×** the time (${duration(refusing)}, ${duration(opening)})`,
    target: "less than 1×",
    met: refusing < opening,
  };
}

/** @returns {AsyncGenerator<Row>} */
export async function* held() {
  const { Broker, memory } = await loadWasm();
  const broker = new Broker();
  broker.apply({ op: "queue.declare", name: "jobs" });
  for (let number = 0; number < 1e6; number++) {
    broker.apply({ op: "basic.publish", exchange: "", routing_key: "jobs", body: `job ${number}` });
  }
  assert.equal(broker.apply({ op: "queue.declare", name: "jobs" }).message_count, 1e6);
  yield {
    what: "A million messages held, each with its own body",
    measured: `**${megabytes(memory())}** of wasm memory`,
    target: "150 MB or less",
    met: memory() <= 150e6,
  };
}

if (process.argv[1] === import.meta.filename) {
  const [place, size] = process.argv.slice(2).map(Number);
  console.log(nanoseconds(CASES[place][2](await loadWasm(), size)));
}
