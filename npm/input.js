// The one place where the command's FILE... becomes a topology.

import { engine } from "./engine.js";
import { readFiles } from "./files.js";
import { code, failure, note } from "./terminal.js";

/** @import { Topology } from "./index.js" */
/** @import { File } from "./files.js" */

/**
 * @typedef {object} Input
 * @property {File[]} files as they were given
 * @property {string} text all of them as one text, which `Topology.parse` reads
 * @property {Map<string, Topology>} vhosts
 */

/** @typedef {{ vhost?: string, broker?: string }} Choice */

/**
 * Every vhost, or only the chosen one. What was repaired or left out is noted.
 * @param {string[]} args
 * @param {Choice} choice
 * @returns {Promise<Input>}
 */
export async function readAll(args, { vhost, broker }) {
  const files = await readFiles(args);
  const { text, parsed } = combine(files, (text) =>
    vhost === undefined ? engine.parseAll(text) : [engine.Topology.parse(text, vhost)],
  );
  const names = vhost === undefined ? parsed[0].vhosts : [vhost];
  const topologies = broker === undefined ? parsed : parsed.map((it) => it.withDialect(broker));
  new Set(topologies.flatMap((it) => it.warnings)).forEach((warning) => note(warning));
  return { files, text, vhosts: new Map(names.map((name, at) => [name, topologies[at]])) };
}

/**
 * The chosen vhost, or else the fullest.
 * @param {string[]} args
 * @param {Choice} choice
 */
export async function readOne(args, { vhost }) {
  const files = await readFiles(args);
  const {
    text,
    warnings,
    parsed: topology,
  } = combine(files, (text) => engine.Topology.parse(text, vhost));
  topology.warnings.forEach((warning) => note(warning));
  const { vhosts } = topology;
  if (vhost === undefined && vhosts.length > 1) {
    note(`This is the fullest vhost. --vhost takes any of: ${vhosts.map(code).join(", ")}`);
  }
  return { text, topology, unresolved: warnings };
}

/**
 * A drawing, a link or a definitions file is read just as it is written, since converting it would
 * lose positions, pinned expectations and the faults that a broker minds.
 * @template T
 * @param {File[]} files
 * @param {(text: string) => T} parse
 */
function combine(files, parse) {
  const [{ name, text }] = files;
  let fault;
  if (files.length === 1 && !/\.(ya?ml|tf|tofu|sh)$/i.test(name)) {
    try {
      return { text, parsed: parse(text), warnings: undefined };
    } catch (cause) {
      if (/^\s*($|\{\s*["}]|#v\d|https?:)/.test(text)) fault = failure(name, cause);
    }
  }
  try {
    const { definitions, warnings } = engine.convert(files);
    const parsed = parse(definitions);
    warnings.forEach((warning) => note(warning));
    return { text: definitions, parsed, warnings };
  } catch (error) {
    throw fault ?? error;
  }
}
