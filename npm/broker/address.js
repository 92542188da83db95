// A management URL as people paste it, and the login that goes with it.

import { createInterface } from "node:readline/promises";
import { Writable } from "node:stream";

/** @typedef {{ user: string, password: string }} Login */

/** `localhost:15672`, with or without a login before it and a path after it. */
const WITHOUT_SCHEME = /^\s*([^\s/]+@)?[\w.-]+:\d{2,5}(\/\S*)?\s*$/;

/**
 * Whether an argument names a broker. A link to the playground does not.
 * @param {string} argument
 */
export function isBrokerAddress(argument) {
  const isUrl = /^\s*(https?|amqps?):\/\//i.test(argument) || WITHOUT_SCHEME.test(argument);
  return isUrl && !/#v\d+\./.test(argument);
}

/**
 * No error repeats what was typed, which may hold the password.
 * @param {string} typed
 * @returns {{ base: string } & Partial<Login>} `base` has no login, and no slash at its end
 */
export function parseAddress(typed) {
  const whole = WITHOUT_SCHEME.test(typed) ? `http://${typed.trim()}` : typed;
  const url = URL.canParse(whole) ? new URL(whole) : undefined;
  // After a bare `/`, `?` or `#` in a password, what looks like the host is part of the login.
  // The management page's own fragments may name a node, as in `#/nodes/rabbit@host`.
  const after =
    url && `${url.pathname}${url.search}${url.hash.startsWith("#/nodes/") ? "" : url.hash}`;
  if (!url || after?.includes("@")) {
    throw new Error(
      "The broker's URL cannot be read. Write it as http://USER@HOST:15672, and percent-encode a password in it or put that in AMQP_PLAYGROUND_PASSWORD.",
    );
  }
  if (url.protocol.startsWith("amqp")) {
    throw new Error(
      `That is the address for AMQP clients. Give the management page's, such as http://${url.hostname}:15672.`,
    );
  }
  const prefix = url.pathname.replace(/\/(api(\/[\w-]*)?|index\.html)?\/*$/, "");
  return {
    base: url.origin + prefix,
    user: decoded(url.username) || undefined,
    password: decoded(url.password) || undefined,
  };
}

/** @param {string} text */
function decoded(text) {
  try {
    return decodeURIComponent(text);
  } catch {
    // A `%` that begins no escape is part of the password.
    return text;
  }
}

export const canPrompt = () => Boolean(process.stdin.isTTY && process.stderr.isTTY);

/**
 * Asks on the terminal, without showing the password.
 * @param {string} base
 * @param {string | undefined} user
 * @returns {Promise<Login>}
 */
export async function promptForLogin(base, user) {
  return {
    user: user ?? (await ask(`User for ${base}: `, false)),
    password: await ask(user ? `Password of ${user} at ${base}: ` : "Password: ", true),
  };
}

/**
 * @param {string} question
 * @param {boolean} secret
 */
async function ask(question, secret) {
  const nowhere = new Writable({ write: (_chunk, _encoding, done) => done() });
  const output = secret ? nowhere : process.stderr;
  const terminal = createInterface({ input: process.stdin, output, terminal: true });
  if (secret) process.stderr.write(question);
  const closed = new Promise((resolve) => terminal.once("close", resolve));
  const answer = await Promise.race([terminal.question(question), closed]).catch(() => undefined);
  terminal.close();
  if (secret) process.stderr.write("\n");
  if (typeof answer !== "string") throw new Error("No login was given.");
  return answer;
}
