// `amqp-playground test`: whether messages reach exactly the queues that they should.

import { engine } from "../engine.js";
import { readFiles } from "../files.js";
import { readOne } from "../input.js";
import { count, failure, print, printable, printJson, styled } from "../terminal.js";

/** @import { Expectation, Topology } from "../index.js" */

/**
 * @param {string[]} args
 * @param {import("../input.js").Choice & { expect?: string, json?: boolean }} options
 */
export default async function test(args, { vhost, broker, expect, json }) {
  if (expect === "-" && args.includes("-")) throw new Error("Only one file can be standard input.");
  const { text, topology } = await readOne(args, { vhost, broker });
  const results = expect === undefined ? topology.test() : await testFile(expect, text, topology);
  if (!results.length) {
    const advice = "Pin some in the drawing, or list them in the file for --expect.";
    throw new Error(`There are no expectations to test. ${advice}`);
  }
  const failed = results.filter(({ passed }) => !passed).length;
  if (json) {
    await printJson(results);
  } else {
    const lines = results.map(
      ({ passed, reason }) =>
        `${passed ? styled("green", "ok  ") : styled("red", "FAIL")} ${printable(reason)}`,
    );
    const total = `${results.length - failed} of ${count(results.length, "expectation")} held.`;
    await print([...lines, "", total].join("\n"));
  }
  return failed ? 1 : 0;
}

/**
 * @param {string} path
 * @param {string} text of the whole topology
 * @param {Topology} topology for the expectations that name no vhost
 */
async function testFile(path, text, topology) {
  const [file, ...others] = await readFiles([path]);
  if (others.length) throw new Error(`${path}: --expect takes one file, not a directory.`);
  try {
    /** @type {(Expectation & { vhost?: string })[]} */
    const list = JSON.parse(file.text.trim());
    if (!Array.isArray(list)) throw new Error("The expectations must be a list.");
    // All at once first, so that an error counts from the top of the file.
    const results = topology.test(list);
    const all = list.some(({ vhost }) => vhost !== undefined) ? engine.parseAll(text) : [];
    const named = new Map(all[0]?.vhosts.map((name, at) => [name, all[at]]));
    for (const vhost of new Set(list.flatMap(({ vhost }) => vhost ?? []))) {
      const places = [...list.keys()].filter((place) => list[place].vhost === vhost);
      // For a vhost that it lacks, the parser has the words.
      const host = named.get(vhost) ?? engine.Topology.parse(text, vhost);
      const own = host.withDialect(topology.dialect).test(places.map((place) => list[place]));
      places.forEach((place, at) => (results[place] = own[at]));
    }
    return results;
  } catch (cause) {
    throw failure(file.name, cause);
  }
}
