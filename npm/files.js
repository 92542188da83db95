// The command's FILE... as names and texts.

import { createReadStream, existsSync } from "node:fs";
import { readdir, stat } from "node:fs/promises";
import { join } from "node:path";
import { getBOMEncoding, TextDecoder } from "@exodus/bytes/encoding-lite.js";
import { connect, isBrokerAddress } from "./broker/index.js";
import { failure } from "./terminal.js";
import { isWantedFile, isWantedFolder, MOST_FILES } from "./wanted.js";

/** @typedef {{ name: string, text: string }} File */

export const STANDARD_INPUT = "standard input";
export const LINK = "the link";

// The page's own limit, applied while reading so that an endless pipe is refused too.
const MOST_BYTES = 100_000_000;

/** @param {string} arg */
export const isBroker = (arg) => isBrokerAddress(arg) && !existsSync(arg);

/**
 * @param {string[]} args each a file, a folder, a link, a management URL, or "-" for standard input
 * @returns {Promise<File[]>}
 */
export async function readFiles(args) {
  /** @type {Map<string, string>} */
  const texts = new Map();
  /** @type {File[]} The pages of one list share their name. */
  const lists = [];
  const room = { bytes: MOST_BYTES };
  for (const arg of new Set(args)) {
    if (/^(https?:\/\/\S*)?#v\d+\./.test(arg)) {
      texts.set(texts.has(LINK) ? `link ${texts.size + 1}` : LINK, arg);
    } else if (isBroker(arg)) {
      lists.push(...(await (await connect(arg)).files()));
    } else if (arg === "-") {
      texts.set(STANDARD_INPUT, await readText(STANDARD_INPUT, process.stdin, room));
    } else {
      for (const path of await pathsOf(arg)) {
        if (!texts.has(path)) texts.set(path, await readText(path, createReadStream(path), room));
      }
    }
  }
  return [...Array.from(texts, ([name, text]) => ({ name, text })), ...lists];
}

/** @param {string} path */
async function pathsOf(path) {
  try {
    if (!(await stat(path)).isDirectory()) return [path];
    const paths = await filesWithin(path, []);
    if (paths.length) return paths.sort();
    throw new Error("This directory has no JSON, YAML, Terraform or shell file.");
  } catch (cause) {
    throw failure(path, cause);
  }
}

/**
 * Hidden folders and packages are passed over, and so is a link to a folder, which could loop.
 * @param {string} folder
 * @param {string[]} paths what has been found so far
 */
async function filesWithin(folder, paths) {
  for (const entry of await readdir(folder, { withFileTypes: true })) {
    const path = join(folder, entry.name);
    if (entry.isDirectory()) {
      if (isWantedFolder(entry.name)) await filesWithin(path, paths);
    } else if (isWantedFile(entry.name) && (await stat(path)).isFile()) {
      paths.push(path);
    }
    if (paths.length > MOST_FILES) throw new Error(`It is over the limit of ${MOST_FILES} files.`);
  }
  return paths;
}

/**
 * A byte order mark stays in the text, since a broker may refuse a file for it.
 * @param {string} name
 * @param {AsyncIterable<Buffer>} stream
 * @param {{ bytes: number }} room what the files together may still take
 */
async function readText(name, stream, room) {
  try {
    const chunks = [];
    for await (const chunk of stream) {
      room.bytes -= chunk.length;
      if (room.bytes < 0) throw new Error(`It is over the limit of ${MOST_BYTES / 1e6} MB.`);
      chunks.push(chunk);
    }
    const bytes = Buffer.concat(chunks);
    return new TextDecoder(getBOMEncoding(bytes) ?? "utf-8", { ignoreBOM: true }).decode(bytes);
  } catch (cause) {
    throw failure(name, cause);
  }
}
