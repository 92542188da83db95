// Where in its files each part of a topology is written.

import { engine } from "./engine.js";

/** @import { About } from "./engine.js" */
/** @typedef {{ file: string, line: number }} Location */

const KINDS = {
  queues: "queue",
  exchanges: "exchange",
  bindings: "binding",
  policies: "policy",
  operator_policies: "operator policy",
};

/** @type {(...parts: (string | undefined)[]) => string} */
const key = (...parts) => JSON.stringify(parts.map((part) => part ?? ""));

/**
 * The lines are looked for only if there is something to locate.
 * @param {import("./files.js").File[]} files
 * @returns {(vhost: string, parts: About[]) => Location[]}
 */
export function locator(files) {
  /** @type {Map<string, Location[]> | undefined} */
  let written;
  return (vhost, parts) => {
    const known = (written ??= index(files));
    const found = parts.flatMap(({ list, name, source, routing_key }) => {
      const own = known.get(key(vhost, KINDS[list], name, source, routing_key));
      return own ?? known.get(key(vhost, "mention", KINDS[list], name)) ?? [];
    });
    // What is about no one part is about the whole file.
    if (!found.length)
      return known.get(key(vhost))?.slice(0, 1) ?? [{ file: files[0].name, line: 1 }];
    return [...new Map(found.map((it) => [`${it.line} ${it.file}`, it])).values()];
  };
}

/** @param {import("./files.js").File[]} files */
function index(files) {
  /** @type {Map<string, Location[]>} */
  const written = new Map();
  for (const { kind, vhost, name, file, line, ...binding } of sourcesOf(files)) {
    const { destination, destination_type, routing_key } = binding;
    // An end that nothing declares is written only in its bindings.
    const keys =
      kind === "binding"
        ? [
            key(vhost, kind, destination, name, routing_key),
            key(vhost, "mention", "exchange", name),
            key(vhost, "mention", destination_type, destination),
          ]
        : [key(vhost, kind, name, "", "")];
    for (const it of [...keys, key(vhost)]) {
      if (!written.get(it)?.push({ file, line })) written.set(it, [{ file, line }]);
    }
  }
  return written;
}

/**
 * A file that opens is checked, even if the reader that knows lines makes nothing of it.
 * @param {import("./files.js").File[]} files
 */
function sourcesOf(files) {
  try {
    return engine.convert(files).sources;
  } catch {
    return [];
  }
}
