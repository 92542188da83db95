// The one place that talks to a broker. It sends only GET, and words each way that can fail.

import { canPrompt, parseAddress, promptForLogin } from "./address.js";

/** The most that RabbitMQ gives in one page. */
const PAGE_SIZE = 500;
const MOST_PAGES = 1_000;
const MOST_BYTES = 100_000_000;
/** For a first answer or for statistics, and for a whole list. */
export const PATIENCE_MS = { short: 10_000, long: 120_000 };

/** A broker's answer other than 200. */
export class Refusal extends Error {
  /**
   * @param {string} message
   * @param {number} status
   */
  constructor(message, status) {
    super(message);
    this.status = status;
  }
}

/** @typedef {{ name: string, text: string, json: any }} Answer `name` is its URL, without a login */

export class Client {
  #authorization;

  /**
   * @param {string} base
   * @param {import("./address.js").Login} login
   */
  constructor(base, { user, password }) {
    this.base = base;
    this.user = user;
    this.#authorization = `Basic ${Buffer.from(`${user}:${password}`).toString("base64")}`;
  }

  /**
   * @param {string} path what follows `/api/`
   * @param {Record<string, string>} query
   * @returns {Promise<Answer>}
   */
  async get(path, query = {}, patience = PATIENCE_MS.short) {
    const name = `${this.base}/api/${path}`;
    const search = String(new URLSearchParams(query));
    const { status, text } = await this.#send(search ? `${name}?${search}` : name, patience);
    if (status !== 200) throw new Refusal(this.#refusal(status, text, path), status);
    try {
      return { name, text, json: JSON.parse(text) };
    } catch {
      throw new Error(this.notTheApi());
    }
  }

  /**
   * Every page of a list. One that grows or shrinks meanwhile shifts its pages, so it is read again.
   * @param {string} path
   * @param {Record<string, string>} query
   * @param {number} [patience]
   */
  async pages(path, query, patience, attempts = 3) {
    /** @type {Answer[]} */
    const pages = [];
    for (let page = 1; page <= (pages.at(-1)?.json.page_count ?? (page === 1 ? 1 : 0)); page++) {
      const paging = { page: String(page), page_size: String(PAGE_SIZE) };
      const answer = await this.get(path, { ...query, ...paging }, patience);
      if (!Array.isArray(answer.json?.items ?? answer.json)) throw new Error(this.notTheApi());
      if (answer.json.page_count > MOST_PAGES) throw new Error(this.#tooLarge());
      const hasShifted = page > 1 && answer.json.filtered_count !== pages[0].json.filtered_count;
      if (hasShifted && --attempts > 0) pages.length = page = 0;
      else pages.push(answer);
    }
    return pages;
  }

  notTheApi() {
    return `What answers at ${this.base} is not a management API. Check the port (usually 15672) and any path prefix.`;
  }

  #tooLarge() {
    return `A list from ${this.base} is over the limit of ${MOST_BYTES / 1e6} MB or ${MOST_PAGES} pages.`;
  }

  /**
   * @param {string} url
   * @param {number} patience
   */
  async #send(url, patience) {
    const chunks = [];
    let status;
    let size = 0;
    try {
      const response = await fetch(url, {
        headers: { Authorization: this.#authorization, Accept: "application/json" },
        // The login is for this address alone.
        redirect: "manual",
        signal: AbortSignal.timeout(patience),
      });
      status = response.status;
      for await (const chunk of /** @type {any} */ (response.body) ?? []) {
        size += chunk.length;
        if (size > MOST_BYTES) break;
        chunks.push(chunk);
      }
    } catch (cause) {
      throw new Error(this.#failure(/** @type {Error} */ (cause), patience), { cause });
    }
    if (size > MOST_BYTES) throw new Error(this.#tooLarge());
    return { status, text: Buffer.concat(chunks).toString() };
  }

  /**
   * The broker's own words are never repeated: a proxy's error page may quote the request.
   * @param {number} status
   * @param {string} text
   * @param {string} path
   */
  #refusal(status, text, path) {
    const { base, user } = this;
    if (status === 401 && text.includes("Not management user")) {
      return `The user ${user} at ${base} needs the management tag.`;
    }
    if (status === 401 && path === "overview") {
      return `${base} refused the login of ${user}: the user or the password is wrong.`;
    }
    if (status === 401 || status === 403) return `${base} does not let ${user} read /api/${path}.`;
    if (status >= 300 && status < 400) {
      return `${base} redirects elsewhere, and the login is not sent on. Give the address that it leads to.`;
    }
    if (status >= 502 && status <= 504)
      return `The broker at ${base} is not available (${status}).`;
    if (path === "overview" && status < 500) return this.notTheApi();
    return `${base} answered ${status} for /api/${path}.`;
  }

  /**
   * @param {Error} error
   * @param {number} patience
   */
  #failure(error, patience) {
    const { base } = this;
    const cause = /** @type {NodeJS.ErrnoException} */ (error.cause ?? error);
    const code = String(cause.code ?? "");
    if (error.name === "TimeoutError" || code.includes("TIME")) {
      return `${base} did not answer within ${patience / 1000} seconds.`;
    }
    if (code === "ECONNREFUSED") {
      return `Nothing answers at ${base}: the connection was refused. Is the broker running, and is that its management port (usually 15672)?`;
    }
    if (code === "ENOTFOUND" || code === "EAI_AGAIN") return `The host of ${base} was not found.`;
    if (/ALTNAME|EXPIRED/.test(code)) {
      return `The certificate of ${base} is out of date or for another name (${code}).`;
    }
    if (/CERT|UNABLE_TO_/.test(code)) {
      return `The certificate of ${base} is not trusted (${code}). For a private CA, set NODE_EXTRA_CA_CERTS to its PEM file.`;
    }
    if (code.startsWith("ERR_SSL"))
      return `${base} does not speak TLS as expected (${code}). Is it http?`;
    if (code.startsWith("HPE_") || cause.name === "HTTPParserError") return this.notTheApi();
    return `The connection to ${base} was lost (${code || cause.message}). The broker may have gone away, or that is not its management port.`;
  }
}

/**
 * Logs in, with the password from the URL, the environment or a prompt.
 * @param {string} typed
 */
export async function logIn(typed) {
  // Other users of this computer can list a command's arguments.
  process.title = "amqp-playground";
  const {
    base,
    user,
    password = process.env.AMQP_PLAYGROUND_PASSWORD || undefined,
  } = parseAddress(typed);
  /** @param {import("./address.js").Login} login */
  const attempt = async (login) => {
    const client = new Client(base, login);
    const { json: overview } = await client.get("overview");
    if (!Object.keys(overview ?? {}).some((key) => key.endsWith("_version"))) {
      throw new Error(client.notTheApi());
    }
    return { client, overview };
  };
  if (password !== undefined) return attempt({ user: user ?? "guest", password });
  if ((user ?? "guest") === "guest") {
    try {
      return await attempt({ user: "guest", password: "guest" });
    } catch (error) {
      if (!(error instanceof Refusal && error.status === 401)) throw error;
    }
  }
  if (canPrompt()) return attempt(await promptForLogin(base, user));
  throw new Error(
    `${base} needs a login. Put the user in the URL, as in http://USER@HOST:15672, and the password in AMQP_PLAYGROUND_PASSWORD.`,
  );
}
