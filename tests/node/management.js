// A stand-in for a broker's management API, with the shapes that RabbitMQ 4.2 answers in.
// `./dev rabbitmq live` does the same against a real one.
import { once } from "node:events";
import http from "node:http";
import https from "node:https";

export const PASSWORD = "s3cret/word";

const declared = { vhost: "shop", durable: true, auto_delete: false, arguments: {} };
const rates = (pairs) =>
  Object.fromEntries(Object.entries(pairs).map(([name, rate]) => [`${name}_details`, { rate }]));

export async function management({ spare = 0, prefix = "", statistics = true, tls } = {}) {
  const billing = {
    messages_ready: 1204,
    messages_unacknowledged: 3,
    consumers: 2,
    message_stats: rates({ publish: 120, deliver_get: 80.4 }),
  };
  const consumer = { queue: { name: "billing" }, ack_required: false, prefetch_count: 0 };
  const lists = {
    overview: { rabbitmq_version: "4.2.5" },
    vhosts: [{ name: "shop" }],
    exchanges: [{ ...declared, name: "orders", type: "topic", internal: false }],
    queues: ["billing", ...Array.from({ length: spare }, (_, n) => `spare-${n}`)].map((name) => ({
      ...declared,
      name,
      type: "classic",
    })),
    bindings: [
      {
        vhost: "shop",
        source: "orders",
        destination: "billing",
        destination_type: "queue",
        routing_key: "order.*.paid",
        arguments: {},
      },
    ],
    policies: [],
    "operator-policies": [],
    consumers: statistics ? [consumer, consumer] : undefined,
  };
  if (statistics) {
    Object.assign(lists.queues[0], billing);
    lists.exchanges[0].message_stats = rates({ publish_in: 120 });
  }
  const requests = [];
  const server = (tls ? https : http).createServer(
    tls ?? {},
    ({ method, url, headers }, response) => {
      requests.push(`${method} ${url}`);
      const { pathname, searchParams } = new URL(url, "http://localhost");
      const list = lists[pathname.slice(`${prefix}/api/`.length).split("/")[0]];
      const send = (status, body) => response.writeHead(status).end(JSON.stringify(body));
      if (!pathname.startsWith(`${prefix}/api/`)) return send(404, {});
      if (headers.authorization !== `Basic ${btoa(`ada:${PASSWORD}`)}`) return send(401, {});
      if (!list) return send(400, {});
      const [page, size] = ["page", "page_size"].map((name) => Number(searchParams.get(name)));
      if (!page) return send(200, list);
      const items = list.slice((page - 1) * size, page * size);
      send(200, { items, page_count: Math.ceil(list.length / size), filtered_count: list.length });
    },
  );
  await once(server.listen(0, "127.0.0.1"), "listening");
  const host = `127.0.0.1:${server.address().port}${prefix}`;
  return {
    host,
    url: `${tls ? "https" : "http"}://ada:${encodeURIComponent(PASSWORD)}@${host}`,
    lists,
    requests,
    close() {
      server.close();
      server.closeAllConnections();
    },
  };
}
