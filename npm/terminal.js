// What the command writes: results to standard output, and notes to standard error.

import { fstatSync, writeFileSync } from "node:fs";
import { getSystemErrorMap, styleText } from "node:util";

/** @typedef {"red" | "green" | "yellow" | "cyan" | "bold" | "dim"} Style */

/**
 * Names come from other people's files, so their control characters must not reach the terminal.
 * @param {string} text
 */
export function printable(text) {
  return text.replace(/\p{Cc}/gu, (c) => `\\x${c.charCodeAt(0).toString(16).padStart(2, "0")}`);
}

/**
 * Printable, and in colour if standard output is a terminal that wants it.
 * @param {Style} style
 * @param {string} text
 */
export function styled(style, text) {
  const hasColours = process.stdout.isTTY && process.stdout.hasColors();
  return hasColours ? styleText(style, printable(text)) : printable(text);
}

/** @param {string} text */
export function note(text) {
  console.error(`note: ${printable(text)}`);
}

/**
 * Unlike `console.log`, it fails if the text was not written. A reader that has seen enough, such
 * as `head`, is no failure.
 * @param {string} text
 */
export async function print(text) {
  const whole = text.endsWith("\n") ? text : `${text}\n`;
  try {
    // The stream overlooks a file that takes only the first part.
    if (fstatSync(1).isFile()) return writeFileSync(1, whole);
    await new Promise((resolve, reject) => {
      process.stdout.once("error", reject);
      process.stdout.write(whole, (error) => (error ? reject(error) : resolve(undefined)));
    });
  } catch (cause) {
    if (/** @type {NodeJS.ErrnoException} */ (cause).code === "EPIPE") return;
    throw failure("standard output", cause);
  }
}

/** @param {unknown} value */
export const printJson = (value) => print(JSON.stringify(value, null, 2));

/**
 * An error that names the file, in plain words if it is the system's.
 * @param {string} file
 * @param {unknown} cause
 */
export function failure(file, cause) {
  const { errno = 0, message } = /** @type {NodeJS.ErrnoException} */ (cause);
  return new Error(`${file}: ${getSystemErrorMap().get(errno)?.[1] ?? message}`, { cause });
}

/**
 * @param {number} number
 * @param {string} noun
 */
export function count(number, noun) {
  return `${number} ${noun}${number === 1 ? "" : "s"}`;
}

/**
 * A name within a sentence, as the engine marks it.
 * @param {string} name
 */
export function code(name) {
  return `\`${name.replaceAll("`", "\u02cb") || '""'}\``;
}

/** @param {string} name */
export function exchangeName(name) {
  return name ? code(name) : "the default exchange";
}
