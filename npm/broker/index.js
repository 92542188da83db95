// A running broker, read through its management API with no more than the `management` tag.

import { note } from "../terminal.js";
import { logIn, PATIENCE_MS, Refusal } from "./client.js";

export { isBrokerAddress } from "./address.js";

const DECLARED = "name,vhost,type,durable,auto_delete,arguments";
const VERSIONS = ["rabbitmq_version", "lavinmq_version"];
const QUEUE_FIGURES = {
  ready: "messages_ready",
  unacked: "messages_unacknowledged",
  consumers: "consumers",
  incoming: "message_stats.publish_details.rate",
  outgoing: "message_stats.deliver_get_details.rate",
};
const EXCHANGE_FIGURES = { incoming: "message_stats.publish_in_details.rate" };
/** Queues that are asked for their consumers, one request each. */
const MOST_QUEUES_ASKED = 300;

/** @typedef {Awaited<ReturnType<typeof connect>>} RunningBroker */

/** @param {string} address a management URL, as it was typed */
export async function connect(address) {
  const { client, overview } = await logIn(address);
  /** @type {Set<string>} */
  let known = new Set();
  return {
    /** Its URL, without a login. */
    name: client.base,
    async files() {
      const vhosts = await listVhosts(client);
      known = new Set(vhosts.map(({ name }) => name));
      return files(client, overview, vhosts);
    },
    /** @param {string} vhost one that `files` may have found */
    has: (vhost) => known.has(vhost),
    /** @param {string} vhost */
    figures: (vhost) => figures(client, encodeURIComponent(vhost)),
    /** @param {string} vhost */
    consumers: (vhost) => consumers(client, encodeURIComponent(vhost)),
  };
}

/** @typedef {import("./client.js").Client} Client */
/** @typedef {Record<string, number | undefined>} Figures */

/** @param {Client} client */
async function listVhosts(client) {
  // Not in pages, for which RabbitMQ 4.2.5 answers 500.
  const vhosts = items([await client.get("vhosts", { disable_stats: "true" })]);
  if (!vhosts.length) {
    throw new Error(
      `The user ${client.user} has access to no vhost at ${client.base}. Permissions of "^$" are enough.`,
    );
  }
  return vhosts;
}

/**
 * The topology, as files for `convert`. The lists stay text, since JavaScript would make 1.0 a 1.
 * @param {Client} client
 * @param {Record<string, unknown>} overview
 * @param {any[]} vhosts
 */
async function files(client, overview, vhosts) {
  const { long } = PATIENCE_MS;
  const header = {
    ...Object.fromEntries(VERSIONS.map((key) => [key, overview[key]])),
    vhosts: vhosts.map(({ name, description, tags, default_queue_type: type }) => ({
      name,
      metadata: { description, tags, default_queue_type: type === "undefined" ? undefined : type },
    })),
  };
  /** @type {(path: string, more: string) => Promise<import("./client.js").Answer[]>} */
  const declared = (path, more) =>
    client.pages(path, { disable_stats: "true", columns: `${DECLARED},${more}` }, long);
  const lists = [
    ...(await declared("exchanges", "internal")),
    ...(await declared("queues", "exclusive,policy")),
    await client.get("bindings", {}, long),
  ];
  for (const path of ["policies", "operator-policies"]) {
    try {
      lists.push(await client.get(path, {}, long));
    } catch (error) {
      if (!(error instanceof Refusal) || error.status >= 500) throw error;
      if (error.status !== 404) note(`${error.message} Those are left out.`);
    }
  }
  return [
    { name: `${client.base}/api/vhosts`, text: JSON.stringify(header) },
    ...lists.map(({ name, text }) => ({ name, text })),
  ];
}

/**
 * The figures of one vhost. One that the broker does not give is left out, and is not a zero.
 * @param {Client} client
 * @param {string} vhost
 */
async function figures(client, vhost) {
  /** @type {(list: string, paths: Record<string, string>) => Promise<Record<string, Figures>>} */
  const read = async (list, paths) => {
    const columns = ["name", "exclusive", ...Object.values(paths)].join();
    const query = { columns, enable_queue_totals: "true" };
    const listed = items(await client.pages(`${list}/${vhost}`, query, undefined, 1));
    /** @param {any} item */
    const of = (item) => Object.entries(paths).map(([key, path]) => [key, number(item, path)]);
    const shared = listed.filter(({ exclusive }) => !exclusive);
    return Object.fromEntries(shared.map((item) => [item.name, Object.fromEntries(of(item))]));
  };
  return {
    queues: await read("queues", QUEUE_FIGURES),
    exchanges: await read("exchanges", EXCHANGE_FIGURES),
  };
}

/**
 * How each queue is consumed, without who does it or from where. `/api/consumers` shows a user with
 * the `management` tag only its own, so the other queues are asked one by one.
 * @param {Client} client
 * @param {string} vhost
 */
async function consumers(client, vhost) {
  /** @type {(path: string, query?: Record<string, string>) => Promise<any>} */
  const ifGiven = (path, query) =>
    client.get(path, query).then(
      ({ json }) => json,
      (error) => (error instanceof Refusal ? undefined : Promise.reject(error)),
    );
  /** @type {Map<string, any[]>} */
  const listed = new Map();
  for (const consumer of (await ifGiven(`consumers/${vhost}`)) ?? []) {
    const queue = consumer.queue?.name;
    if (!listed.get(queue)?.push(consumer)) listed.set(queue, [consumer]);
  }
  const queues = Object.entries((await figures(client, vhost)).queues);
  let asked = 0;
  for (const [name, { consumers = 0 }] of queues) {
    if ((listed.get(name)?.length ?? 0) >= consumers || asked++ >= MOST_QUEUES_ASKED) continue;
    const path = `queues/${vhost}/${encodeURIComponent(name)}`;
    const details = (await ifGiven(path, { columns: "consumer_details" }))?.consumer_details;
    if (Array.isArray(details)) listed.set(name, details);
  }
  return queues.flatMap(([name]) =>
    (listed.get(name) ?? []).map((consumer) => ({
      queue: name,
      auto_ack: consumer.ack_required === false,
      prefetch: number(consumer, "prefetch_count") ?? 0,
      priority: number(consumer, "arguments.x-priority") ?? 0,
    })),
  );
}

/**
 * @param {import("./client.js").Answer[]} pages
 * @returns {any[]}
 */
function items(pages) {
  return pages.flatMap(({ json }) => json.items ?? json).filter(Boolean);
}

/**
 * @param {any} object
 * @param {string} path keys, with dots between them
 */
function number(object, path) {
  const value = path.split(".").reduce((inner, key) => inner?.[key], object);
  return typeof value === "number" ? value : undefined;
}
