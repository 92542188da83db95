// `node tools/witnesses.js [--seed S] [--count N]` diffs random changes, and prints what each diff
// claims as conformance cases, for `./dev rabbitmq witnesses` to hold against a real broker.

import assert from "node:assert/strict";
import { createHash, randomInt } from "node:crypto";
import { parseArgs } from "node:util";
import { Topology } from "../npm/index.js";

/** @typedef {Record<"exchanges" | "queues" | "bindings" | "policies", any[]>} Definitions */

const EXCHANGES = ["w", "x", "y", "z"];
const QUEUES = ["a", "p", "q"];
const TYPES = ["topic", "topic", "topic", "direct", "fanout", "headers", "headers"];
const WORDS = ["a", "a", "b", "c", "*", "*", "#", "#", ""];

const { seed, count } = parseArgs({
  options: {
    seed: { type: "string", default: String(randomInt(1e9)) },
    count: { type: "string", default: "50" },
  },
}).values;

let draws = 0;
/** @param {number} limit */
const below = (limit) =>
  createHash("sha256").update(`${seed} ${draws++}`).digest().readUInt32BE() % limit;
/** @type {<T>(items: T[]) => T} */
const pick = (items) => items[below(items.length)];
/** @type {<T>(length: number, make: () => T) => T[]} */
const several = (length, make) => Array.from({ length }, make);

/** @param {string} name */
const exchange = (name) => ({
  name,
  type: pick(TYPES),
  durable: true,
  internal: !below(12),
  arguments: below(3) ? {} : { "alternate-exchange": pick(EXCHANGES) },
});

/** @param {string} name */
const queue = (name) => ({
  name,
  durable: true,
  arguments: below(2) ? {} : { "x-max-length": 90 + below(2) },
});

const policy = () => ({
  name: "fallback",
  pattern: `^${pick(EXCHANGES)}$`,
  "apply-to": "exchanges",
  definition: { "alternate-exchange": pick(EXCHANGES) },
});

function binding() {
  const toQueue = below(3) > 0;
  const value = () => pick([1, "1", true, "b"]);
  const pairs = several(below(3), () => [pick(["g", "h", "x-i"]), value()]);
  const mode = pick(["all", "any", "all-with-x", "any-with-x"]);
  return {
    source: pick(EXCHANGES),
    destination: pick(toQueue ? QUEUES : EXCHANGES),
    destination_type: toQueue ? "queue" : "exchange",
    routing_key: several(1 + below(3), () => pick(WORDS)).join("."),
    arguments: { "x-match": mode, ...Object.fromEntries(pairs) },
  };
}

/** @type {((file: Definitions) => unknown)[]} */
const EDITS = [
  (file) => file.bindings.push(binding()),
  (file) => file.bindings.splice(below(file.bindings.length), 1),
  (file) => (pick(file.bindings).routing_key = binding().routing_key),
  (file) => (pick(file.bindings).arguments = binding().arguments),
  (file) => (file.exchanges[0] = exchange(EXCHANGES[0])),
  (file) => (file.queues[0] = queue(QUEUES[0])),
  (file) => file.queues.push(queue(`new-${file.queues.length}`)),
  (file) => (file.policies = several(below(2), policy)),
];

/** @param {Definitions} file */
function declarations({ exchanges, queues, bindings, policies }) {
  return [
    ...policies.map((it) => ({ op: "policy.set", ...it })),
    ...exchanges.map((it) => ({ op: "exchange.declare", ...it })),
    ...queues.map((it) => ({ op: "queue.declare", ...it })),
    ...bindings.map(({ destination_type: kind, ...it }) => ({ op: `${kind}.bind`, ...it })),
  ].map((step) => ({ ...step, expect: { ok: true } }));
}

const totals = { witnesses: 0, refusals: 0 };
for (let number = 0; number < Number(count); number++) {
  /** @type {Definitions} */
  const older = {
    exchanges: EXCHANGES.map(exchange),
    queues: QUEUES.map(queue),
    bindings: several(6 + below(6), binding),
    policies: several(below(2), policy),
  };
  const newer = structuredClone(older);
  several(2 + below(3), () => pick(EDITS)(newer));
  const files = [older, newer];
  const sides = files.map((file) => Topology.parse(JSON.stringify(file)));
  const { routing, recreate, complete } = sides[0].diff(sides[1]);
  assert.ok(complete, `Change ${number} of seed ${seed} was not compared in full.`);

  ["lost", "gained"].forEach((arrives, side) => {
    const broker = sides[side].broker();
    const publishes = routing.map(({ message, queue, change }, id) => {
      const step = { op: /** @type {const} */ ("basic.publish"), ...message, id: String(id) };
      const { ok, routed } = /** @type {{ ok: boolean, routed?: string[] }} */ (broker.apply(step));
      assert.equal(Boolean(routed?.includes(queue)), change === arrives, `Seed ${seed}, ${number}`);
      return { ...step, expect: { ok, routed } };
    });
    const redeclared = declarations({ ...files[1 - side], bindings: [], policies: [] }).map(
      (step) =>
        recreate.some(({ subject }) => subject === step.name)
          ? { ...step, expect: { ok: false, error: 406 } }
          : step,
    );
    const steps = [...declarations(files[side]), ...publishes, ...(side ? [] : redeclared)];
    console.log(
      JSON.stringify({ name: `witnesses/${seed}-${number}-${side ? "new" : "old"}`, steps }),
    );
  });
  totals.witnesses += routing.length;
  totals.refusals += recreate.length;
}
console.error(
  `Seed ${seed}: ${totals.witnesses} witnesses and ${totals.refusals} refusals in ${count} changes.`,
);
