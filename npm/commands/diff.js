// `amqp-playground diff`: what a change does, vhost by vhost.

import { toMarkdown } from "../changes/markdown.js";
import { toText } from "../changes/text.js";
import { engine, free } from "../engine.js";
import { readAll } from "../input.js";
import { code, note, print, printJson } from "../terminal.js";

/** @import { Topology } from "../index.js" */
/** @import { VhostDiff } from "../changes/sections.js" */
/** @typedef {Map<string, Topology>} Vhosts */

const LISTS = /** @type {const} */ ([
  "routing",
  "settings",
  "unfinished",
  "recreate",
  "added",
  "removed",
  "new_findings",
  "resolved_findings",
]);

/**
 * @param {string} oldArg
 * @param {string} newArg
 * @param {import("../input.js").Choice & { json?: boolean, markdown?: boolean }} options
 */
export default async function diff(oldArg, newArg, { vhost, broker, json, markdown }) {
  if (oldArg === "-" && newArg === "-") throw new Error("Only one side can be standard input.");
  const sides = [await readAll([oldArg], { broker }), await readAll([newArg], { broker })];
  const [older, newer] = sides.map(({ vhosts }) => vhosts);
  const unread = [...new Set(sides.flatMap((side) => side.unread))];
  const [from, to] = [older, newer].map(([[, topology]]) => topology.dialect);
  if (from !== to) note(`OLD is read as ${from} and NEW as ${to}. --broker reads both alike.`);
  nameTheUnnamed(older, newer, vhost);
  nameTheUnnamed(newer, older, vhost);

  const names = [...new Set([...older.keys(), ...newer.keys()])].sort();
  if (vhost !== undefined && !names.includes(vhost)) {
    const known = names.filter(Boolean).map(code).join(", ");
    throw new Error(`Neither side has the vhost ${code(vhost)}. They have ${known}.`);
  }
  const diffs = (vhost === undefined ? names : [vhost]).map((name) =>
    compare(name, older.get(name), newer.get(name)),
  );
  await (json
    ? printJson({ ...merged(diffs), unread })
    : print((markdown ? toMarkdown : toText)(diffs, unread)));
  if (diffs.some(({ routing, settings }) => routing.length || settings.length)) return 1;
  if (diffs.every(({ complete }) => complete)) return 0;
  throw new Error("No change was found, but not everything could be compared.");
}

/**
 * The export of a single vhost does not name it. It stands for the chosen one, or else for the
 * other side's only one, or else for `/`.
 * @param {Vhosts} side
 * @param {Vhosts} other
 * @param {string | undefined} chosen
 */
function nameTheUnnamed(side, other, chosen) {
  const topology = side.get("");
  if (!topology || side.size > 1) return;
  if (chosen !== undefined && !other.has(chosen) && !other.has("")) return;
  side.delete("");
  side.set(chosen ?? (other.size === 1 ? [...other.keys()][0] : "/"), topology);
}

/**
 * A vhost that one side lacks is compared with an empty one.
 * @param {string} vhost
 * @param {Topology | undefined} older
 * @param {Topology | undefined} newer
 * @returns {VhostDiff}
 */
function compare(vhost, older, newer) {
  const { dialect } = /** @type {Topology} */ (older ?? newer);
  const sides = [older, newer].map(
    (side) => side ?? engine.Topology.parse('{"queues": []}').withDialect(dialect),
  );
  const found = sides[0].diff(sides[1]);
  sides.forEach(free);
  const itself = [{ kind: /** @type {const} */ ("vhost"), name: vhost }];
  return {
    ...found,
    vhost,
    added: older ? found.added : [...itself, ...found.added],
    removed: newer ? found.removed : [...itself, ...found.removed],
  };
}

/**
 * The shape of `Topology.diff`, with the vhost in each entry.
 * @param {VhostDiff[]} diffs
 */
function merged(diffs) {
  const lists = LISTS.map((list) => [
    list,
    diffs.flatMap((diff) => diff[list].map((entry) => ({ vhost: diff.vhost, ...entry }))),
  ]);
  return { complete: diffs.every(({ complete }) => complete), ...Object.fromEntries(lists) };
}
