// `amqp-playground check`: the findings of every vhost, for people, programs or GitHub.

import { engine, free } from "../engine.js";
import { LINK, STANDARD_INPUT } from "../files.js";
import { readAll } from "../input.js";
import { locator } from "../locations.js";
import { code, count, print, printable, printJson, styled } from "../terminal.js";

/** @import { Location } from "../locations.js" */
/** @typedef {import("../index.js").Finding & { vhost: string, locations: Location[] }} Finding */

const SEVERITIES = ["error", "warning", "hint"];
const STYLES = /** @type {const} */ ({ error: "red", warning: "yellow", hint: "cyan" });
/** For people. The JSON has all. */
const MOST_LOCATIONS = 5;

/**
 * @param {string[]} args
 * @param {import("../input.js").Choice & { ignore?: string[], failOn: string, json?: boolean, format?: string }} options
 */
export default async function check(args, options) {
  const ignored = ruleList(options.ignore ?? []);
  const { files, vhosts, unread } = await readAll(args, options);
  const locate = locator(files);
  const findings = [...vhosts].flatMap(([vhost, topology]) => {
    const found = engine.checkWithParts(topology).filter(([{ rule }]) => !ignored.includes(rule));
    free(topology);
    return found.map(([finding, parts]) => ({
      vhost,
      ...finding,
      locations: locate(vhost, parts),
    }));
  });
  if (options.json || options.format === "json") {
    await printJson(findings);
  } else {
    const lines = findings.flatMap(options.format === "github" ? annotation : paragraph);
    await print([...lines, totals(findings, vhosts.size)].join("\n"));
  }
  if (unread.some((note) => /not valid \w+, so it was left out/.test(note))) {
    throw new Error("Not all was checked, since a file is damaged. The note above says where.");
  }
  const failing = SEVERITIES.slice(0, SEVERITIES.indexOf(options.failOn) + 1);
  return findings.some(({ severity }) => failing.includes(severity)) ? 1 : 0;
}

/** @param {string[]} typed */
function ruleList(typed) {
  const rules = typed.flatMap((it) => it.toLowerCase().split(/[\s,]+/)).filter(Boolean);
  const known = engine.ruleNames();
  const unknown = rules.find((rule) => !known.includes(rule));
  if (unknown === undefined) return rules;
  const words = unknown.split(/[-_]/);
  const alike = known.filter((rule) => rule.split("-").some((word) => words.includes(word)));
  const offer = alike.length
    ? `Did you mean ${alike.join(" or ")}?`
    : `The rules: ${known.join(", ")}`;
  throw new Error(`--ignore: there is no rule ${code(unknown)}. ${offer}`);
}

/**
 * @param {Finding} finding
 * @param {number} index
 * @param {Finding[]} all
 */
function paragraph({ vhost, severity, subject, rule, message, locations }, index, all) {
  const places = locations
    .slice(0, MOST_LOCATIONS)
    .map(({ file, line }, at) =>
      file === locations[at - 1]?.file ? `${line}` : `${file}:${line}`,
    );
  if (locations.length > places.length) places.push(`${locations.length - places.length} more`);
  return [
    ...(vhost === (all[index - 1]?.vhost ?? "") ? [] : [styled("bold", `vhost ${vhost}`), ""]),
    `  ${styled(STYLES[severity], severity)}: ${printable(subject)} ${styled("dim", `[${rule}]`)}`,
    `    ${printable(message)}`,
    ...(places.length ? [styled("dim", `    at ${places.join(", ")}`)] : []),
    "",
  ];
}

/**
 * A workflow command of GitHub Actions, at the case that the message tells in full.
 * @param {Finding} finding
 */
function annotation({ vhost, severity, rule, message, locations: [place] }) {
  /** @type {(text: string, special: RegExp) => string} */
  const escaped = (text, special) => printable(text.replace(special, encodeURIComponent));
  const isInFile =
    place && ![STANDARD_INPUT, LINK].includes(place.file) && !/^https?:/.test(place.file);
  const title = vhost ? `${rule} in vhost ${vhost}` : rule;
  const properties = Object.entries({ ...(isInFile && place), title }).map(
    ([name, value]) => `${name}=${escaped(String(value), /[%\r\n:,]/g)}`,
  );
  const level = severity === "hint" ? "notice" : severity;
  return [`::${level} ${properties.join()}::${escaped(message, /[%\r\n]/g)}`];
}

/**
 * @param {Finding[]} findings
 * @param {number} vhosts
 */
function totals(findings, vhosts) {
  const counts = SEVERITIES.map((kind) =>
    count(findings.filter(({ severity }) => severity === kind).length, kind),
  );
  return `${counts.join(", ")} in ${count(vhosts, "vhost")}.`;
}
