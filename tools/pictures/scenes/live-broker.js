// The picture of docs/live-broker.md. The relay's answers are samples.

/** @type {Record<string, [key: string, ready: number, consumers: number, incoming: number, outgoing: number]>} */
const QUEUES = {
  billing: ["order.*.paid", 1204, 2, 120, 80],
  shipping: ["order.*.packed", 0, 4, 35, 35],
  audit: ["order.#", 88412, 0, 155, 0],
};
const queues = Object.entries(QUEUES);
const name = "http://localhost:15672";
const definitions = JSON.stringify({
  vhosts: [{ name: "shop" }],
  exchanges: [{ name: "orders", vhost: "shop", type: "topic", durable: true }],
  queues: queues.map(([name]) => ({ name, vhost: "shop", durable: true })),
  bindings: queues.map(([destination, [routing_key]]) => {
    return { source: "orders", vhost: "shop", destination, destination_type: "queue", routing_key };
  }),
});
const figures = {
  exchanges: { orders: { incoming: 155 } },
  queues: Object.fromEntries(
    queues.map(([name, [, ready, consumers, incoming, outgoing]]) => [
      name,
      { ready, consumers, incoming, outgoing },
    ]),
  ),
};

/** @type {import("../main.js").Scene} */
export async function liveBroker(page) {
  for (const [read, json] of Object.entries({ name, topology: { name, definitions }, figures })) {
    await page.route(`**/broker/*/${read}?*`, (route) =>
      route.fulfill({ body: JSON.stringify(json) }),
    );
  }
  await page.addInitScript(() => {
    const meta = Object.assign(document.createElement("meta"), { name: "amqp-playground-command" });
    addEventListener("DOMContentLoaded", () => document.head.append(meta));
  });
  await page.goto("?broker=0");
  await page.locator(".real").first().waitFor();
}
