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
 * @property {string[]} unread what a reader of another form could not work out
 */

/** @typedef {{ vhost?: string, broker?: import("./steps.js").Dialect }} Choice */

/** The notes that tell of a missing part. No form can hold a client's exclusive queue. */
const UNREAD = /left out(?!: it is exclusive)|is drawn with|cannot be read/;

/**
 * Every vhost, or only the chosen one. What was repaired or left out is noted.
 * @param {string[]} args
 * @param {Choice} choice
 * @returns {Promise<Input>}
 */
export async function readAll(args, { vhost, broker }) {
  const files = await readFiles(args);
  const {
    text,
    parsed,
    warnings = [],
  } = combine(files, (text) =>
    vhost === undefined ? engine.parseAll(text) : [parseVhost(text, vhost)],
  );
  const names = vhost === undefined ? parsed[0].vhosts : [vhost];
  const topologies = broker === undefined ? parsed : parsed.map((it) => it.withDialect(broker));
  new Set(topologies.flatMap((it) => it.warnings)).forEach((warning) => note(warning));
  const vhosts = new Map(names.map((name, at) => [name, topologies[at]]));
  return { files, text, vhosts, unread: warnings.filter((it) => UNREAD.test(it)) };
}

/**
 * The export of a single vhost does not name it, and so stands for whichever is chosen.
 * @param {string} text
 * @param {string | undefined} vhost
 */
function parseVhost(text, vhost) {
  try {
    return engine.Topology.parse(text, vhost);
  } catch (error) {
    const fullest = vhost === undefined ? undefined : engine.Topology.parse(text);
    if (fullest?.vhosts.join() === "") return fullest;
    throw error;
  }
}

/**
 * The chosen vhost, or else the fullest.
 * @param {string[]} args
 * @param {Choice} choice
 */
export async function readOne(args, { vhost, broker }) {
  const files = await readFiles(args);
  const { text, warnings, parsed } = combine(files, (text) => parseVhost(text, vhost));
  const topology = broker === undefined ? parsed : parsed.withDialect(broker);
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
