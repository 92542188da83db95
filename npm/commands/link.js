// `amqp-playground link`: a link that holds the topology.

import { readOne } from "../input.js";
import { note, print } from "../terminal.js";

/**
 * @param {string[]} args
 * @param {{ vhost?: string, site?: string }} options
 */
export default async function link(args, { vhost, site }) {
  if (site !== undefined && !(/^https?:/i.test(site) && URL.canParse(site))) {
    throw new Error("--site must be a whole address, such as https://example.org/playground/.");
  }
  const fragment = (await readOne(args, { vhost })).topology.toLink();
  if (site === undefined && process.stdout.isTTY)
    note("Put this after the playground's address, or give that with --site.");
  await print(site === undefined ? fragment : new URL(fragment, site).href);
  return 0;
}
