// The topologies that the benchmarks open.

/**
 * @template T
 * @param {number} count
 * @param {(index: number) => T} make
 */
export const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));

/**
 * A broker's definitions. `bindings` are [source, key, queue].
 * @param {Record<string, string>} exchanges types by name
 * @param {string[]} queues
 * @param {string[][]} bindings
 */
function definitions(exchanges, queues, bindings) {
  const common = { vhost: "/", durable: true, arguments: {} };
  return JSON.stringify({
    exchanges: Object.entries(exchanges).map(([name, type]) => ({ name, type, ...common })),
    queues: queues.map((name) => ({ name, ...common })),
    bindings: bindings.map(([source, routing_key, destination]) => ({
      source,
      routing_key,
      destination,
      destination_type: "queue",
      vhost: "/",
    })),
  });
}

/** @param {number} count queues bound to the fanout exchange `events` */
export function fanout(count) {
  const queues = times(count, (index) => `queue-${index}`);
  const bindings = queues.map((queue) => ["events", "", queue]);
  return definitions({ events: "fanout" }, queues, bindings);
}

/** @param {number} count queues, with a topic exchange for every 20 and two bindings for each */
export function services(count) {
  const exchange = (/** @type {number} */ queue) => `team-${Math.floor((queue % count) / 20)}`;
  const queues = times(count, (index) => `service-${index}`);
  const bindings = queues.flatMap((queue, index) => [
    [exchange(index), `${queue}.#`, queue],
    [exchange(index * 7), `*.event-${index}`, queue],
  ]);
  const exchanges = times(count / 20, (index) => [exchange(index * 20), "topic"]);
  return definitions(Object.fromEntries(exchanges), queues, bindings);
}

/** @param {number} count queues that only the default exchange reaches */
export function unbound(count) {
  const queues = times(count, (index) => `queue-${index}`);
  return definitions({}, queues, []);
}

/** @param {number} count bindings from one topic exchange to 200 queues, as in the routing rows */
export function manyBindings(count) {
  const key = (/** @type {number} */ n) => (n % 2 ? `app${n}.#` : `app${n}.*.created`);
  const bindings = times(count, (index) => ["events", key(index), `queue-${index % 200}`]);
  const queues = times(200, (index) => `queue-${index}`);
  return definitions({ events: "topic" }, queues, bindings);
}

/** @param {string[]} keys each binds a queue of its own to the topic exchange `events` */
export function boundBy(keys) {
  const queues = keys.map((_, index) => `queue-${index}`);
  const bindings = keys.map((key, index) => ["events", key, queues[index]]);
  return definitions({ events: "topic" }, queues, bindings);
}

/**
 * @param {number} count queues
 * @param {string[]} patterns one for each policy
 */
export function underPolicies(count, patterns) {
  const policies = patterns.map((pattern, priority) => ({
    vhost: "/",
    name: `policy-${priority}`,
    pattern,
    priority,
    definition: { "max-length": 10 },
  }));
  return JSON.stringify({ ...JSON.parse(unbound(count)), policies });
}

/** @param {number} count fanout exchanges, each bound to the one before */
export function chain(count) {
  const links = times(count - 1, (index) => [`link-${index}`, "", `link-${index + 1}`]);
  const exchanges = times(count, (index) => [`link-${index}`, "fanout"]);
  const text = definitions(Object.fromEntries(exchanges), [], links);
  return text.replaceAll('"queue"', '"exchange"');
}

/** Each rejected message comes back twice, without end. */
export function rejectLoop() {
  const queues = ["left", "right"];
  const nodes = [
    { kind: "exchange", name: "events", type: "fanout" },
    ...queues.flatMap((name) => [
      { kind: "queue", name, arguments: { "x-dead-letter-exchange": "events" } },
      { kind: "consumer", name, queues: [name], work_ms: 0, auto_ack: false, reaction: "reject" },
    ]),
  ];
  return JSON.stringify({
    amqp_playground: 1,
    travel_ms: 0,
    nodes: nodes.map((node, index) => ({ ...node, at: [250 * index, 150 * index] })),
    bindings: queues.map((destination) => ({ source: "events", destination })),
  });
}

/** 100 publishes and 1,000 enqueues a second, with acks, rejections, expiry and overflow. */
export function steadyTraffic() {
  const dead = { "x-dead-letter-exchange": "", "x-dead-letter-routing-key": "dead" };
  const queues = times(10, (index) => `queue-${index}`);
  const message = { routing_key: "house.garage.light", body: "On" };
  const nodes = [
    { kind: "exchange", name: "events", type: "topic" },
    {
      kind: "producer",
      name: "app",
      exchanges: ["events"],
      messages: [message],
      rate: 100,
      repeat: true,
    },
    { kind: "queue", name: "dead", arguments: { "x-max-length": 1000 } },
    ...queues.map((name) => ({
      kind: "queue",
      name,
      arguments: { ...dead, "x-message-ttl": 5000 },
    })),
    // The first queue has no consumer, so all of its messages expire.
    ...queues.slice(1).map((queue) => ({
      kind: "consumer",
      name: queue,
      queues: [queue],
      work_ms: 2,
      auto_ack: false,
      reaction: "fail",
      fail_percent: 1,
    })),
  ];
  return JSON.stringify({
    amqp_playground: 1,
    nodes: nodes.map((node, index) => ({ ...node, at: [0, 150 * index] })),
    bindings: queues.map((destination) => ({ source: "events", destination, routing_key: "#" })),
  });
}
