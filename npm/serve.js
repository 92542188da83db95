// `amqp-playground [FILE]`: the site on loopback, with FILE for the page to fetch.

import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import sirv from "sirv";
import { DEFAULT_PORT, SITE } from "./site.js";

/** @typedef {{ text?: string, relay?: import("./broker/relay.js").Relay }} Source what the page opens */

/**
 * Starts serving, and returns the page's address.
 * @param {Source} source
 * @param {number | undefined} port
 */
export async function serve(source, port) {
  const server = createServer(handler(source));
  /** @param {number} port */
  const listen = (port) => once(server.listen(port, "127.0.0.1"), "listening");
  await listen(port ?? DEFAULT_PORT).catch((cause) => {
    if (cause.code !== "EADDRINUSE") throw cause;
    if (port === undefined) return listen(0);
    throw new Error(`Port ${port} is in use. Choose another with --port.`, { cause });
  });
  const address = /** @type {import("node:net").AddressInfo} */ (server.address());
  return `http://127.0.0.1:${address.port}/${source.relay ? `?broker=${source.relay.key}` : ""}`;
}

/**
 * @param {Source} source
 * @returns {import("node:http").RequestListener}
 */
function handler({ text, relay }) {
  // New on each run, which tells a tab that has opened an earlier FILE to open this one.
  const fileAddress = text === undefined ? "" : `file-${randomUUID()}`;
  const page = readFileSync(join(SITE, "index.html"), "utf8").replace(
    "</head>",
    `<meta name="amqp-playground-command" content="${fileAddress}"></head>`,
  );
  const site = sirv(SITE, { etag: true, maxAge: 0, brotli: true });

  return (request, response) => {
    /** @type {(status: number, type: string, body?: string) => void} */
    const send = (status, type, body) => {
      const headers = { "Content-Type": `${type}; charset=utf-8`, "Cache-Control": "no-store" };
      response.writeHead(status, headers).end(body);
    };
    const path = request.url?.split("?")[0];
    // Definitions hold password hashes, and a web page can point its own host name at loopback.
    if (!/^(127\.0\.0\.1|localhost)(:\d+)?$/i.test(request.headers.host ?? "")) {
      send(403, "text/plain", "Open this page at 127.0.0.1 or localhost.");
    } else if (path === "/" || path === "/index.html") {
      send(200, "text/html", page);
    } else if (path === `/${fileAddress}`) {
      send(200, "text/plain", text);
    } else if (relay && path?.startsWith("/broker/")) {
      relay
        .answer(request)
        .then(([status, body]) => send(status, "application/json", JSON.stringify(body)));
    } else {
      site(forSirv(request), response);
    }
  };
}

/**
 * sirv throws on a backward range, and takes `br;q=0` for a yes. The page asks for no ranges, and a
 * server may answer one with the whole file.
 * @param {import("node:http").IncomingMessage} request
 */
function forSirv(request) {
  const { headers } = request;
  delete headers.range;
  const codings = String(headers["accept-encoding"]).split(",");
  const takesBrotli = codings.some((it) => /^\s*br\s*(;\s*q=(1|0\.\d*[1-9])|$)/i.test(it));
  headers["accept-encoding"] = takesBrotli ? "br" : "";
  return request;
}
