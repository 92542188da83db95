// `amqp-playground [FILE...]`: the page, opened on a topology.

import { existsSync } from "node:fs";
import { connect } from "../broker/index.js";
import { relay } from "../broker/relay.js";
import { isBroker } from "../files.js";
import { forPage } from "../for-page.js";
import { readOne } from "../input.js";
import { serve } from "../serve.js";
import { code, print } from "../terminal.js";

/**
 * @param {string[]} args
 * @param {{ vhost?: string, port?: number }} options
 */
export default async function open(args, { vhost, port }) {
  if (vhost !== undefined && !args.length) throw new Error("--vhost needs a FILE.");
  if (/^[a-z]+$/.test(args[0] ?? "") && !existsSync(args[0])) {
    throw new Error(
      `${args[0]}: no such file or command. The commands are check, diff, test, explain, export and link.`,
    );
  }
  const address = await serve(args.length ? await source(args, vhost) : {}, port);
  await print(`AMQP Playground is at ${address}\nOpen it in a browser. Ctrl+C stops it.`);
  return 0;
}

/**
 * @param {string[]} args
 * @param {string | undefined} vhost
 * @returns {Promise<import("../serve.js").Source>}
 */
async function source(args, vhost) {
  if (args.length === 1 && isBroker(args[0])) return { relay: await relayTo(args[0], vhost) };
  const { text, topology, unresolved } = await readOne(args, { vhost });
  if (unresolved) return { text: forPage({ definitions: text, warnings: unresolved }, vhost) };
  // Given the whole text, the page would take the fullest vhost.
  return { text: vhost === undefined ? text : topology.toLink() };
}

/**
 * The broker is read once here, so that what is wrong is said in the terminal.
 * @param {string} address
 * @param {string | undefined} vhost
 */
async function relayTo(address, vhost) {
  const broker = await connect(address);
  await broker.files();
  if (vhost !== undefined && !broker.has(vhost)) {
    throw new Error(`${broker.name} has no vhost ${code(vhost)} that this user may see.`);
  }
  return relay(broker, vhost);
}
