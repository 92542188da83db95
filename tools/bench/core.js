// The core without a page: natively, in wasm, and RabbitMQ on the same work.

import { execFileSync, spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { steadyTraffic } from "./drawings.js";
import { duration, figure, megabytes, whole } from "./report.js";

/** @typedef {import("./report.js").Row} Row */

/**
 * Exchange type, bindings, and how many times faster than RabbitMQ routing in wasm must be.
 * @type {[string, number, number][]}
 */
const ROUTING = [
  ["direct", 10, 3],
  ["direct", 10_000, 3],
  ["topic", 10, 10],
  ["topic", 10_000, 10],
  ["headers", 10, 10],
  ["fanout", 200, 40],
];

/**
 * @param {string} command
 * @param {string[]} args
 */
function output(command, ...args) {
  return execFileSync(command, args, { encoding: "utf8", stdio: ["ignore", "pipe", "inherit"] });
}

const TIMING_MS = 20_000;

let instances = 0;

/** A new instance each time, with a memory of its own. */
export async function loadWasm() {
  const engine = await import(`${pathToFileURL("target/bench/amqp_playground.js")}?${instances++}`);
  const module = readFileSync("target/bench/amqp_playground_bg.wasm");
  const { memory } = engine.initSync({ module });
  const { Workload, Broker, Topology } = engine;
  return { Workload, Broker, Topology, memory: () => memory.buffer.byteLength };
}

/**
 * The best of many short rounds, as in benches/core.rs. The workloads take turns, so that a slow
 * moment of the machine is nobody's only one.
 * @param {[workload: { run(turns: number): number }, each: number][]} workloads each with what one
 *   turn must add to its count
 * @returns {number[]} for one turn of each
 */
function nanoseconds(workloads) {
  const rounds = workloads.map(([workload, each]) => {
    let turns = 1000;
    const time = () => {
      const start = performance.now();
      if (workload.run(turns) !== turns * each) throw new Error("The workload miscounted.");
      return (performance.now() - start) * 1e6;
    };
    while (time() < 1e6) turns *= 2;
    return () => time() / turns;
  });
  let best = rounds.map(() => Infinity);
  for (const end = performance.now() + TIMING_MS; performance.now() < end;) {
    best = rounds.map((round, place) => Math.min(best[place], round()));
  }
  return best;
}

/** @returns {Record<string, number>} nanoseconds by "type bindings"; empty if it cannot run here */
function rabbitmq() {
  try {
    const rows = output("./dev", "rabbitmq", "route-cost").matchAll(
      /(\w+) +(\d+) bindings +(\d+)/g,
    );
    return Object.fromEntries([...rows].map(([, type, count, ns]) => [`${type} ${count}`, +ns]));
  } catch {
    console.error("RabbitMQ could not be run, so routing has nothing to be compared with.");
    return {};
  }
}

/** @returns {AsyncGenerator<Row>} */
export async function* routing() {
  const theirs = rabbitmq();
  const bench = ["bench", "--quiet", "--locked", "--features", "internals", "--bench", "core"];
  const native = JSON.parse(output("cargo", ...bench));
  const { Workload } = await loadWasm();
  const ours = nanoseconds(
    ROUTING.map(([type, count]) => [Workload.routing(type, count), type === "fanout" ? count : 1]),
  );
  for (const [place, [type, bindings, factor]] of ROUTING.entries()) {
    const [name, wasm] = [`${type} ${bindings}`, ours[place]];
    const ratio = theirs[name] / wasm;
    const comparison = ratio
      ? `**${figure(ratio)}×** RabbitMQ's speed (${duration(theirs[name])})`
      : "RabbitMQ not run";
    yield {
      what: `Route, ${type}, ${whole(bindings)} bindings`,
      measured: `${duration(wasm)} in wasm, ${comparison}; ${duration(native[name])} native`,
      target: `${factor}× or more`,
      met: ratio ? ratio >= factor : undefined,
    };
  }
  for (const [type, most] of Object.entries({ direct: 1.5, topic: 2, headers: 2 })) {
    const ratio = native[`${type} 10000`] / native[`${type} 10`];
    yield {
      what: `Route, ${type}, 10,000 bindings against 10`,
      measured: `**${figure(ratio)}×** the cost`,
      target: `${most}× or less`,
      met: ratio <= most,
    };
  }
}

/** @returns {AsyncGenerator<Row>} */
export async function* throughput() {
  const { Workload } = await loadWasm();
  const rate = 1e9 / nanoseconds([[Workload.throughput(), 1]])[0];
  yield {
    what: "Publish, deliver and ack in the wasm core",
    measured: `**${figure(rate)}** messages a second`,
    target: "3,000,000 or more",
    met: rate >= 3e6,
  };
}

/** @returns {AsyncGenerator<Row>} */
export async function* hour() {
  const { Workload, memory } = await loadWasm();
  const traffic = Workload.traffic(steadyTraffic());
  let enqueued = traffic.run(1800);
  const halfway = memory();
  enqueued += traffic.run(1800);
  yield {
    what: `An hour of steady traffic, ${figure(enqueued)} enqueues`,
    measured: `**${megabytes(memory())}** of wasm memory; ${megabytes(halfway)} after half an hour`,
    target: "flat (within 10%), under 256 MB",
    met: enqueued > 3.6e6 && memory() <= 1.1 * halfway && memory() < 256e6,
  };
}

/** @returns {AsyncGenerator<Row>} */
export async function* size() {
  const { stdout } = spawnSync("node", ["tools/size.js", "dist"], { encoding: "utf8" });
  const kilobytes = Number(stdout.match(/([\d.]+) KB +before/)?.[1]);
  yield {
    what: "Before the first publish, gzipped",
    measured: `**${kilobytes} KB**`,
    target: "750 KB or less",
    met: kilobytes <= 750,
  };
}
