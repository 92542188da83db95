// The changed part of a topology, as a Mermaid flowchart.

import { printable } from "../terminal.js";

/** @import { VhostDiff } from "./sections.js" */
/** @typedef {[kind: string, name: string]} Node */
/** @typedef {{ from: Node, to: Node, label: string, mark?: "added" | "removed" }} Arrow */

/** More cannot be read in a pull request. */
const MOST_ARROWS = 40;
const MOST_NODES = 40;
const COLOURS = { added: "#1a7f37", removed: "#cf222e", changed: "#bf8700" };
const LINES = { added: "==>", removed: "-.->" };
const SIGNS = { added: "+", removed: "−" };

/**
 * Blocks of Markdown. None if there is nothing to draw.
 * @param {VhostDiff} diff
 */
export function diagram(diff) {
  const marks = nodeMarks(diff);
  const all = arrows(diff);
  const shown = all.slice(0, MOST_ARROWS);
  const ends = shown.flatMap(({ from, to }) => [key(from), key(to)]);
  const nodes = [...new Set([...ends, ...[...marks.keys()].slice(0, MOST_NODES)])];
  if (!nodes.length) return [];

  /** @param {Node} node */
  const id = (node) => `n${nodes.indexOf(key(node))}`;
  const lines = [
    ...nodes.map((node, at) => {
      const [kind, name] = JSON.parse(node);
      const { mark, words = [] } = marks.get(node) ?? {};
      const label = [name || "(default)", ...new Set(words)].map(escaped).join("<br>");
      return `n${at}${kind === "queue" ? `[["${label}"]]` : `{{"${label}"}}`}${mark ? `:::${mark}` : ""}`;
    }),
    ...shown.map(({ from, to, label, mark }) => {
      const line = mark ? `${LINES[mark]}|"${escaped(`${SIGNS[mark]} ${label}`.trim())}"|` : "-->";
      return `${id(from)} ${line} ${id(to)}`;
    }),
    ...shown.flatMap(({ mark }, at) => (mark ? `linkStyle ${at} stroke:${COLOURS[mark]}` : [])),
    ...[...new Set(nodes.flatMap((node) => marks.get(node)?.mark ?? []))].map(
      (mark) => `classDef ${mark} stroke:${COLOURS[mark]},stroke-width:3px`,
    ),
  ];
  const chart = ["```mermaid", "flowchart LR", ...lines.map((line) => `    ${line}`), "```"];
  const isWhole = shown.length === all.length && marks.size <= MOST_NODES;
  return [chart.join("\n"), ...(isWhole ? [] : ["The diagram shows only a part of the change."])];
}

/** @param {Node} node */
const key = (node) => JSON.stringify(node);

/**
 * What is said under each node's name. The first remark on a node gives its colour.
 * @param {VhostDiff} diff
 */
function nodeMarks(diff) {
  /** @type {Map<string, { mark: keyof typeof COLOURS, words: string[] }>} */
  const marks = new Map();
  /** @type {(node: Node, mark: keyof typeof COLOURS, word: string) => void} */
  const add = (node, mark, word) => {
    if (!marks.get(key(node))?.words.push(word)) marks.set(key(node), { mark, words: [word] });
  };
  for (const mark of /** @type {const} */ (["removed", "added"])) {
    const nodes = diff[mark].filter(({ kind }) => kind === "queue" || kind === "exchange");
    nodes.forEach(({ kind, name }) => add([kind, name], mark, mark));
  }
  for (const { queue, change } of diff.routing) {
    add(["queue", queue], "changed", change === "lost" ? "loses messages" : "gains messages");
  }
  diff.settings.forEach(({ kind, subject }) => add([kind, subject], "changed", "settings change"));
  return marks;
}

/**
 * The bindings that come and go, and then the rest of each witness's way.
 * @param {VhostDiff} diff
 */
function arrows(diff) {
  /** @type {Arrow[]} */
  const all = [];
  for (const mark of /** @type {const} */ (["removed", "added"])) {
    for (const { name, source, destination = "", destination_type: kind = "" } of diff[mark]) {
      if (source === undefined) continue;
      all.push({ from: ["exchange", source], to: [kind, destination], label: name, mark });
    }
  }
  const joined = new Set(all.map(({ from, to }) => key(from) + key(to)));
  for (const { path, queue } of diff.routing.filter(({ exchange }) => exchange)) {
    /** @type {Node[]} */
    const way = path.map((name) => ["exchange", name]);
    way.forEach((from, at) => {
      const to = way[at + 1] ?? ["queue", queue];
      if (!joined.has(key(from) + key(to))) all.push({ from, to, label: "" });
      joined.add(key(from) + key(to));
    });
  }
  return all;
}

/**
 * A label is read as Markdown and then as HTML, so punctuation is written as character codes.
 * @param {string} text
 */
function escaped(text) {
  const short = printable(text).replace(/^(.{60}).+/su, "$1…");
  return short.replace(/(?<=[a-z\d])[-._/=](?=[a-z\d])|([!-/:-@[-`{-~])/gi, (plain, mark) =>
    mark ? `#${mark.charCodeAt(0)};` : plain,
  );
}
