// `amqp-playground [FILE...]`: the page, opened on a topology.

import { existsSync } from "node:fs";
import { readOne } from "../input.js";
import { serve } from "../serve.js";
import { print } from "../terminal.js";

/**
 * @param {string[]} args
 * @param {{ vhost?: string, port?: number }} options
 */
export default async function open(args, { vhost, port }) {
  if (vhost !== undefined && !args.length) throw new Error("--vhost needs a FILE.");
  if (/^[a-z]+$/.test(args[0] ?? "") && !existsSync(args[0])) {
    throw new Error(`${args[0]}: no such file or command. --help lists the commands.`);
  }
  const address = await serve(args.length ? await textToOpen(args, vhost) : undefined, port);
  await print(`AMQP Playground is at ${address}\nOpen it in a browser. Ctrl+C stops it.`);
  return 0;
}

/**
 * @param {string[]} args
 * @param {string | undefined} vhost
 */
async function textToOpen(args, vhost) {
  const { text, topology } = await readOne(args, { vhost });
  // Given the whole text, the page would take the fullest vhost.
  return vhost === undefined ? text : topology.toLink();
}
