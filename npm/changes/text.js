// A diff for the terminal.

import { printable, styled } from "../terminal.js";
import { headline, sections } from "./sections.js";

const STYLES = /** @type {const} */ ({ "+": "green", "-": "red", "~": "cyan", "!": "yellow" });

/**
 * @param {import("./sections.js").VhostDiff[]} diffs
 * @param {string[]} unread standard error has told of them already
 */
export function toText(diffs, unread) {
  const lines = diffs.flatMap((diff) => {
    const body = sections(diff).flatMap(([heading, lines]) => [
      `  ${printable(heading)}`,
      ...lines.map(([sign, sentence]) => styled(STYLES[sign], `    ${sign} ${sentence}`)),
      "",
    ]);
    return body.length && diff.vhost ? [styled("bold", `vhost ${diff.vhost}`), "", ...body] : body;
  });
  return [...lines, styled("bold", `${headline(diffs, unread)}.`)].join("\n");
}
