// A diff as headings and sentences, whatever they are then printed as.

import { code, count, exchangeName } from "../terminal.js";

/** @import { Diff } from "../index.js" */
/** @typedef {Omit<import("../index.js").Part, "kind"> & { kind: "vhost" | "exchange" | "queue" | "binding" }} Part */
/** @typedef {Omit<Diff, "added" | "removed"> & { vhost: string, added: Part[], removed: Part[] }} VhostDiff */
/** @typedef {[sign: "+" | "-" | "~" | "!", sentence: string]} Line */

/**
 * @param {VhostDiff[]} diffs
 * @param {string[]} unread
 */
export function headline(diffs, unread) {
  const routing = diffs.flatMap((diff) => diff.routing).length;
  const settings = diffs.flatMap((diff) => diff.settings).length;
  const counts = [
    routing && count(routing, "routing change"),
    settings && count(settings, "changed setting"),
  ];
  const found = counts.filter(Boolean).join(" and ");
  if (!unread.length && diffs.every(({ complete }) => complete))
    return found || "No change of routing or settings";
  return `${found || "No change found"}, but not all was compared`;
}

/**
 * Those that have lines, the most pressing first.
 * @param {VhostDiff} diff
 * @returns {[heading: string, lines: Line[]][]}
 */
export function sections(diff) {
  /** @type {Map<string, Line[]>} */
  const routing = new Map();
  // Every queue that comes or goes shows at the default exchange, so that comes last.
  const changes = diff.routing.toSorted((a, b) => Number(!a.exchange) - Number(!b.exchange));
  for (const { exchange, change, summary } of changes) {
    const heading = `Published to ${exchangeName(exchange)}`;
    if (!routing.has(heading)) routing.set(heading, []);
    routing.get(heading)?.push([change === "gained" ? "+" : "-", summary]);
  }
  /** @param {import("../index.js").Finding} it */
  const finding = (it) => `${it.severity}: ${it.message} [${it.rule}]`;
  /** @type {[string, Line[]][]} */
  const all = [
    ...routing,
    ["Not compared", diff.unfinished.map((it) => ["!", it.reason])],
    ["Settings and dead letters", diff.settings.map((it) => ["~", it.summary])],
    ["Cannot be applied in place", diff.recreate.map((it) => ["!", it.reason])],
    ["New findings", diff.new_findings.map((it) => ["!", finding(it)])],
    ["Findings that are gone", diff.resolved_findings.map((it) => ["~", finding(it)])],
    ["Removed", diff.removed.map((it) => ["-", describe(it)])],
    ["Added", diff.added.map((it) => ["+", describe(it)])],
  ];
  return all.filter(([, lines]) => lines.length);
}

/** @param {Part} part */
function describe({ kind, name, source = "", destination = "" }) {
  if (kind !== "binding") return `The ${kind} ${code(name)}`;
  return `The binding ${name && `${code(name)} `}from ${code(source)} to ${code(destination)}`;
}
