// What the page may ask about a running broker: three fixed reads, under an address with a secret.

import { randomUUID } from "node:crypto";

/** However many tabs ask, the broker is asked the same thing no more often than this. */
const FRESH_MS = 1_500;

/** @typedef {{ definitions: string, warnings: string[], vhosts: string[] }} Read */
/** @typedef {ReturnType<typeof relay>} Relay */

/**
 * @param {import("./index.js").RunningBroker} broker
 * @param {() => Promise<Read>} readTopology
 * @param {string | undefined} chosen the vhost that the page opens first
 */
export function relay(broker, readTopology, chosen) {
  const key = randomUUID();
  /** @type {string[]} */
  let vhosts = [];
  /** @type {Map<string, Promise<unknown>>} */
  const recent = new Map();

  /** @type {Map<string, (vhost: string) => Promise<unknown>>} */
  const reads = new Map(
    Object.entries({ topology, reading: broker.reading, consumers: broker.consumers }),
  );

  async function topology() {
    const read = await readTopology();
    vhosts = read.vhosts;
    return { definitions: read.definitions, warnings: read.warnings, vhost: chosen };
  }

  /**
   * @param {import("node:http").IncomingMessage} request
   * @returns {Promise<[status: number, body: unknown]>}
   */
  async function answer({ method, url = "", headers }) {
    const [path, query] = url.split("?");
    const [, , given, name, ...rest] = path.split("/");
    const isOwnPage =
      given === key &&
      [undefined, `http://${headers.host}`].includes(headers.origin) &&
      [undefined, "same-origin"].includes(/** @type {string} */ (headers["sec-fetch-site"]));
    if (!isOwnPage) return [403, { error: "Open the address that the command printed last." }];
    if (method !== "GET") return [405, { error: "The broker is only read." }];
    const read = rest.length ? undefined : reads.get(name);
    const vhost = name === "topology" ? "" : (new URLSearchParams(query).get("vhost") ?? "");
    if (!read || (name !== "topology" && !vhosts.includes(vhost))) {
      return [404, { error: "The broker has no such virtual host, or this is not relayed." }];
    }
    const question = `${name} ${vhost}`;
    if (!recent.has(question)) {
      const forget = () => setTimeout(() => recent.delete(question), FRESH_MS).unref();
      recent.set(question, read(vhost).finally(forget));
    }
    try {
      return [200, await recent.get(question)];
    } catch (error) {
      return [502, { error: /** @type {Error} */ (error).message }];
    }
  }

  return { key, name: broker.name, answer };
}
