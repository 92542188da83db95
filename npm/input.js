// Reading the command's FILE.

import { createReadStream } from "node:fs";
import { getSystemErrorMap } from "node:util";
import { legacyHookDecode } from "@exodus/bytes/encoding-lite.js";
import { Topology } from "./index.js";

// The page's own limit, applied while reading so that an endless pipe is refused too.
const MOST_BYTES = 100_000_000;

/** @typedef {{ text: string, topology: Topology }} Input */

/**
 * @param {string} file a path, or "-" for standard input
 * @param {string} [vhost]
 * @returns {Promise<Input>}
 */
export async function readInput(file, vhost) {
  try {
    const bytes = await readBytes(file === "-" ? process.stdin : createReadStream(file));
    // The Encoding Standard's "decode", which is also how the browser reads a file for the page.
    const text = legacyHookDecode(bytes, "utf-8");
    return { text, topology: Topology.parse(text, vhost) };
  } catch (cause) {
    const { errno = 0, message } = /** @type {NodeJS.ErrnoException} */ (cause);
    const reason = getSystemErrorMap().get(errno)?.[1] ?? message;
    throw new Error(`${file === "-" ? "standard input" : file}: ${reason}`, { cause });
  }
}

/** @param {AsyncIterable<Buffer>} stream */
async function readBytes(stream) {
  const chunks = [];
  let size = 0;
  for await (const chunk of stream) {
    size += chunk.length;
    if (size > MOST_BYTES) throw new Error(`It is over the limit of ${MOST_BYTES / 1e6} MB.`);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}
