// `amqp-playground export`: the topology in another form.

import { engine } from "../engine.js";
import { readAll } from "../input.js";
import { note, print } from "../terminal.js";

/**
 * @param {string[]} args
 * @param {{ vhost?: string, to: string }} options
 */
export default async function exportTo(args, { vhost, to }) {
  const topologies = [...(await readAll(args, { vhost })).vhosts.values()];
  const format = to.trim().toLowerCase();
  if (topologies.length > 1 && format === "definitions") {
    await print(engine.allDefinitions(topologies));
    return 0;
  }
  await print(topologies.map((topology) => topology.export(to)).join("\n"));
  if (topologies.length > 1) {
    note(`These are ${topologies.length} files, one for each vhost. --vhost gives one alone.`);
  }
  return 0;
}
