// What the page may ask about a running broker: four fixed reads, under an address with a secret.

import { randomUUID } from "node:crypto";
import { convert } from "../index.js";
import { forPage } from "../for-page.js";

/** However many tabs ask, the broker is asked the same thing no more often than this. */
const FRESH_MS = 1_500;

/** @typedef {ReturnType<typeof relay>} Relay */

/**
 * @param {import("./index.js").RunningBroker} broker
 * @param {string | undefined} chosen the vhost that the page opens first
 */
export function relay(broker, chosen) {
  const key = randomUUID();
  /** @type {Map<string, Promise<unknown>>} */
  const recent = new Map();

  /** @param {string | undefined} vhost */
  async function topology(vhost) {
    const converted = convert(await broker.files());
    const shown = [vhost, chosen].find((name) => name !== undefined && broker.has(name));
    return { name: broker.name, definitions: forPage(converted, shown) };
  }

  /**
   * @param {string} what
   * @param {string | undefined} vhost one that the broker has
   * @returns {(() => Promise<unknown>) | undefined}
   */
  function reader(what, vhost) {
    if (what === "name") return async () => broker.name;
    if (what === "topology") return () => topology(vhost);
    if (vhost === undefined) return undefined;
    if (what === "figures") return () => broker.figures(vhost);
    if (what === "consumers") return () => broker.consumers(vhost);
    return undefined;
  }

  /**
   * Answers `/broker/KEY/WHAT?vhost=NAME`.
   * @param {import("node:http").IncomingMessage} request
   * @returns {Promise<[status: number, body: unknown]>}
   */
  async function answer({ method, url = "", headers }) {
    const [path, query] = url.split("?");
    const [, , given, ...what] = path.split("/");
    const isOwnPage =
      given === key &&
      [undefined, `http://${headers.host}`].includes(headers.origin) &&
      [undefined, "same-origin"].includes(/** @type {string} */ (headers["sec-fetch-site"]));
    if (!isOwnPage) return [403, { error: "Open the address that the command printed last." }];
    if (method !== "GET") return [405, { error: "The broker is only read." }];
    const asked = new URLSearchParams(query).get("vhost") ?? "";
    const vhost = broker.has(asked) ? asked : undefined;
    const read = reader(what.join("/"), vhost);
    if (!read)
      return [404, { error: "The broker has no such virtual host, or this is not relayed." }];
    const question = `${what} ${vhost ?? ""}`;
    if (!recent.has(question)) {
      const forget = () => setTimeout(() => recent.delete(question), FRESH_MS).unref();
      recent.set(question, read().finally(forget));
    }
    try {
      return [200, await recent.get(question)];
    } catch (error) {
      return [502, { error: /** @type {Error} */ (error).message }];
    }
  }

  return { key, answer };
}
