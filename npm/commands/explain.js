// `amqp-playground explain`: why a message reaches each queue, or misses it.

import { engine } from "../engine.js";
import { readOne } from "../input.js";
import { code, count, print, printable, printJson, styled } from "../terminal.js";

/** For people. The JSON has every queue. */
const MOST_MISSES = 10;

/**
 * @param {string[]} args
 * @param {import("../input.js").Choice & { exchange: string, key: string, header?: string[], json?: boolean }} options
 */
export default async function explain(args, { vhost, broker, exchange, key, header = [], json }) {
  const headers = Object.fromEntries(header.map(readHeader));
  const { topology } = await readOne(args, { vhost, broker });
  const message = { exchange, routing_key: key, headers };
  const queues = topology.explain(message);
  const places = new Map(engine.nearestFirst(topology, message).map((name, at) => [name, at]));
  const place = (/** @type {{ queue: string }} */ { queue }) => places.get(queue) ?? 0;
  await (json ? printJson(queues) : print(report(queues.sort((a, b) => place(a) - place(b)))));
  return 0;
}

/**
 * As in the page: what is valid JSON is read as that, and anything else is text.
 * @param {string} typed
 */
function readHeader(typed) {
  const [, name, text] = /^(.+?)=(.*)$/s.exec(typed) ?? [];
  if (name === undefined) throw new Error(`--header takes NAME=VALUE, not ${code(typed)}.`);
  try {
    const value = JSON.parse(text);
    return [name, Number.isInteger(value) && /[.e]/i.test(text) ? { $float: value } : value];
  } catch {
    return [name, text];
  }
}

/** @param {import("../index.js").Explanation[]} queues */
function report(queues) {
  const reached = queues.filter((it) => it.reached);
  const missed = queues.filter((it) => !it.reached);
  const lines = [...reached, ...missed.slice(0, MOST_MISSES)].flatMap((it) => [
    `  ${it.reached ? styled("green", "reaches") : styled("red", "misses")} ${printable(it.queue)}`,
    `    ${printable(it.reason)}`,
  ]);
  const unlisted = missed.length - MOST_MISSES;
  if (unlisted > 0) lines.push(`  It misses ${count(unlisted, "more queue")}, which --json lists.`);
  const answer = `The message reaches ${reached.length} of ${count(queues.length, "queue")}.`;
  return [styled("bold", answer), "", ...lines].join("\n");
}
