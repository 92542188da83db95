// A diff for a pull request.

import { code, printable } from "../terminal.js";
import { diagram } from "./diagram.js";
import { headline, sections } from "./sections.js";

/** GitHub takes a comment of 65,536 characters. */
const MOST_CHARACTERS = 60_000;
const MOST_LINES = 25;
const THE_REST = "which `amqp-playground diff` lists";

/**
 * @param {import("./sections.js").VhostDiff[]} diffs
 * @param {string[]} unread
 */
export function toMarkdown(diffs, unread) {
  let text = `## ${headline(diffs, unread)}\n`;
  const caveat = unread.length ? [list("Not worked out, and so not compared", unread)] : [];
  for (const block of [...caveat, ...diffs.flatMap((diff) => blocks(diff, diffs.length > 1))]) {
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
  const lists = sections(diff).map(([heading, lines]) =>
    list(
      heading,
      lines.map(([, sentence]) => sentence),
    ),
  );
  const title = isOneOfSeveral && lists.length ? [`### Vhost ${inline(code(diff.vhost))}`] : [];
  return [...title, ...lists, ...diagram(diff)];
}

/**
 * @param {string} heading
 * @param {string[]} sentences
 */
function list(heading, sentences) {
  const items = sentences.slice(0, MOST_LINES).map((sentence) => `- ${inline(sentence)}`);
  const more = sentences.length - MOST_LINES;
  if (more > 0) items.push(`- And ${more} more, ${THE_REST}.`);
  return `**${inline(heading)}**\n\n${items.join("\n")}`;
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
