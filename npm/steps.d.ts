// The steps that a `Broker` takes, and what comes of them.

/** `"rabbitmq"` is 4.2. */
export type Dialect = "rabbitmq" | "rabbitmq-3.13" | "rabbitmq-4.3" | "lavinmq";

/** An AMQP value. `null` is void, and `{ $float: 1 }` is the double 1.0. */
export type FieldValue = string | number | boolean | null | FieldValue[] | FieldTable;

export interface FieldTable {
  [name: string]: FieldValue;
}

export interface Message {
  exchange: string;
  routing_key?: string;
  body?: string;
  headers?: FieldTable;
  mandatory?: boolean;
  persistent?: boolean;
  priority?: number;
  /** Milliseconds. */
  expiration?: number;
  correlation_id?: string;
  reply_to?: string;
}

/** Steps with the same `connection` label share a connection and its one channel. */
export type Step = Method & { connection?: string };

type Method =
  | {
      op: "exchange.declare";
      name: string;
      type?:
        | "direct"
        | "fanout"
        | "topic"
        | "headers"
        | "x-consistent-hash"
        | "x-modulus-hash"
        | "x-random"
        | "x-local-random"
        | "x-recent-history"
        | "x-delayed-message";
      durable?: boolean;
      auto_delete?: boolean;
      internal?: boolean;
      arguments?: FieldTable;
      passive?: boolean;
    }
  | { op: "exchange.delete"; name: string; if_unused?: boolean }
  | {
      op: "queue.declare";
      /** With `""`, the broker names the queue. */
      name: string;
      /** The name by which later steps and outcomes know such a queue. */
      as?: string;
      exclusive?: boolean;
      durable?: boolean;
      auto_delete?: boolean;
      arguments?: FieldTable;
      passive?: boolean;
    }
  | { op: "queue.delete"; name: string; if_unused?: boolean; if_empty?: boolean }
  | { op: "queue.purge" | "policy.clear" | "operator_policy.clear"; name: string }
  | {
      op: "queue.bind" | "queue.unbind" | "exchange.bind" | "exchange.unbind";
      source: string;
      destination: string;
      routing_key?: string;
      arguments?: FieldTable;
    }
  | {
      op: "policy.set" | "operator_policy.set";
      name: string;
      pattern: string;
      definition: FieldTable;
      "apply-to"?: "all" | "exchanges" | "queues" | "classic_queues" | "quorum_queues" | "streams";
      priority?: number;
    }
  | ({ op: "basic.publish"; id?: string; timestamp?: number } & Message)
  | {
      op: "basic.consume";
      consumer: string;
      queue: string;
      prefetch?: number;
      no_ack?: boolean;
      exclusive?: boolean;
      arguments?: FieldTable;
    }
  | { op: "basic.cancel" | "consumer.disconnect"; consumer: string }
  | { op: "basic.ack"; consumer: string; id: string; multiple?: boolean }
  | { op: "basic.nack"; consumer: string; id: string; multiple?: boolean; requeue?: boolean }
  | { op: "basic.reject"; consumer: string; id: string; requeue?: boolean }
  | { op: "basic.get"; consumer: string; queue: string; no_ack?: boolean }
  | { op: "connection.close"; connection: string }
  | { op: "time.advance"; ms: number }
  | { op: "broker.restart" | "inspect" };

export interface Delivery {
  consumer: string;
  id: string;
  exchange: string;
  routing_key: string;
  body: string;
  redelivered: boolean;
  headers: FieldTable;
  reply_to?: string;
  correlation_id?: string;
  /** From a stream: the `x-stream-offset` header. */
  offset?: number;
  /** The `x-death` header, newest first. */
  deaths: {
    queue: string;
    reason: "rejected" | "expired" | "maxlen" | "delivery_limit";
    count: number;
  }[];
}

export interface Outcome {
  ok: boolean;
  /** When refused: the AMQP reply code or, for a policy, the HTTP status. */
  error?: number;
  /** When refused: why, in words. */
  note?: string;
  /** All that the step caused, sorted by consumer. */
  deliveries: Delivery[];
  /** Dead letters given up because the step multiplied them past the model's limits. */
  abandoned?: number;

  /** From `basic.publish`: the queues that routing chose, sorted. */
  routed?: string[];
  returned?: boolean;
  nacked?: boolean;

  /** From `queue.declare`, `queue.delete` and `queue.purge`: ready messages. */
  message_count?: number;
  consumer_count?: number;
  /** From `queue.declare` with an empty name: the name that the queue got. */
  queue?: string;

  /** From `inspect`, as are `queues` and `bindings`. */
  exchanges?: {
    name: string;
    type: string;
    durable: boolean;
    auto_delete: boolean;
    internal: boolean;
    arguments: FieldTable;
  }[];
  queues?: {
    name: string;
    durable: boolean;
    auto_delete: boolean;
    exclusive: boolean;
    type: "classic" | "quorum" | "stream";
    policy: string | null;
    operator_policy: string | null;
    message_count: number;
    consumer_count: number;
    ready: string[];
    unacked: string[];
  }[];
  bindings?: {
    source: string;
    destination_type: "exchange" | "queue";
    destination: string;
    routing_key: string;
    arguments: FieldTable;
  }[];
}
