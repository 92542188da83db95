// Takes the code out of the manual's pages.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";

export function blocksOf(page, language) {
  const fenced = new RegExp(`^\`\`\`${language}\n(.*?)^\`\`\``, "gms");
  const blocks = Array.from(readFileSync(page, "utf8").matchAll(fenced), (it) => it[1]);
  assert.notEqual(blocks.length, 0, `${page} has no ${language}`);
  return blocks;
}

/** Each command after a `$`, with what it prints. */
export function sessionsOf(page) {
  const sessions = blocksOf(page, "console").flatMap((block) => block.split(/^\$ /m).slice(1));
  return sessions.map((it) => /(?<command>.*?)\n(?<output>.*)/s.exec(it).groups);
}
