// What a `Topology` answers with.

import type { FieldValue, Message } from "./steps.js";

export interface Explanation {
  queue: string;
  reached: boolean;
  /** A sentence, with names and keys in backticks. */
  reason: string;
}

export interface Finding {
  rule: string;
  severity: "error" | "warning" | "hint";
  /** The names of what it is about. */
  subject: string;
  message: string;
  /** Whether the broker would refuse to import the file, or to declare the drawing, over this. */
  refused: boolean;
}

/** A message, and the names of exactly the queues that should get it. */
export type Expectation = Message & { reaches: string[] };

export interface TestResult {
  passed: boolean;
  reason: string;
}

export interface Diff {
  /** Each queue that gains or loses messages, by exchange and then by queue. */
  routing: {
    exchange: string;
    queue: string;
    change: "gained" | "lost";
    /** A witness, ready to publish. It has `id` or `timestamp` if an exchange hashes that. */
    message: Message & { id?: string; timestamp?: number };
    /** The exchanges that it passes on the side where it arrives. */
    path: string[];
    summary: string;
  }[];
  /** Settings in force, and `dead-letter-queues`. One that is not set is `null`. */
  settings: {
    kind: "queue" | "exchange";
    subject: string;
    setting: string;
    before: FieldValue;
    after: FieldValue;
    summary: string;
  }[];
  /** Whether `routing` is known to be all. If not, `unfinished` says what is left open. */
  complete: boolean;
  unfinished: { exchange: string; queues: string[]; reason: string }[];
  /** What has to be deleted before its new declaration is accepted. */
  recreate: { kind: "queue" | "exchange"; subject: string; reason: string }[];
  added: Part[];
  removed: Part[];
  new_findings: Finding[];
  resolved_findings: Finding[];
}

export interface Part {
  kind: "exchange" | "queue" | "binding";
  /** For a binding, what its exchange reads of it: a key, a weight or headers. */
  name: string;
  source?: string;
  destination?: string;
  destination_type?: "queue" | "exchange";
}

export interface Capacity {
  publishes_per_s: number;
  enqueues_per_s: number;
  /** Enqueues for each publish. */
  amplification: number;
  /** With every copy delivered once. */
  egress_bytes_per_s: number;
  /** Written to disk, with each persistent body stored once. */
  body_bytes_per_s: number;
  index_writes_per_s: number;
  /** These figures and others, each with the multiplication that gives it. */
  figures: { name: string; value: number; text: string; working: string }[];
  /** Most enqueues first. */
  exchanges: { exchange: string; messages_per_s: number; enqueues_per_s: number }[];
  /** The queues that grow, fastest first. */
  backlogs: { queue: string; arriving_per_s: number; leaving_per_s: number }[];
  /** The consumers that get keys they do not want, worst first. */
  waste: { consumer: string; received_per_s: number; wanted_per_s: number }[];
  /** Whether there was too much to route, so that some messages stand for their neighbours. */
  sampled: boolean;
}
