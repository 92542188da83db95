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
  const declares = /^\s*(definitions|terraform|operator)\s*$/i.test(to);
  const cautions = declares ? topologies.flatMap((it) => engine.exportCautions(it)) : [];
  const files = engine.exportAll(topologies, to);
  new Set(cautions).forEach((caution) => note(caution));
  await print(files.join("\n"));
  if (files.length > 1) {
    note(`These are ${files.length} files, one for each vhost. --vhost gives one alone.`);
  }
  return 0;
}
