// A diff for a pull request.

import { code, printable } from "../terminal.js";
import { diagram } from "./diagram.js";
import { headline, sections } from "./sections.js";

/** GitHub takes a comment of 65,536 characters. */
const MOST_CHARACTERS = 60_000;
const MOST_LINES = 25;
const THE_REST = "which `amqp-playground diff` lists";

/** @param {import("./sections.js").VhostDiff[]} diffs */
export function toMarkdown(diffs) {
  let text = `## ${headline(diffs)}\n`;
  for (const block of diffs.flatMap((diff) => blocks(diff, diffs.length > 1))) {
    if (text.length + block.length > MOST_CHARACTERS)
      return `${text}\nThere is more, ${THE_REST}.\n`;
    text += `\n${block}\n`;
  }
  return text;
}

/**
 * @param {import("./sections.js").VhostDiff} diff
 * @param {boolean} isOneOfSeveral
 */
function blocks(diff, isOneOfSeveral) {
  const lists = sections(diff).map(([heading, lines]) => {
    const items = lines.slice(0, MOST_LINES).map(([, sentence]) => `- ${inline(sentence)}`);
    if (lines.length > MOST_LINES)
      items.push(`- And ${lines.length - MOST_LINES} more, ${THE_REST}.`);
    return `**${inline(heading)}**\n\n${items.join("\n")}`;
  });
  const title = isOneOfSeveral && lists.length ? [`### Vhost ${inline(code(diff.vhost))}`] : [];
  return [...title, ...lists, ...diagram(diff)];
}

/**
 * Names stay in their backticks, where nothing is markup. The words between them are escaped.
 * @param {string} sentence
 */
function inline(sentence) {
  return printable(sentence).replace(
    /(`[^`]+`)|[\\`*_[\]<>&~|$#@]/g,
    (mark, name) => name ?? `\\${mark}`,
  );
}
