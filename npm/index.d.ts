import type { Capacity, Diff, Expectation, Explanation, Finding, TestResult } from "./results.js";
import type { Dialect, Message, Outcome, Step } from "./steps.js";

export * from "./convert.js";
export type * from "./results.js";
export type * from "./steps.js";

export type Format =
  "definitions" | "python" | "javascript" | "java" | "go" | "mermaid" | "terraform" | "operator";

/** One vhost of a broker, with a clock that only `time.advance` moves. */
export class Broker {
  constructor(dialect?: Dialect);
  /** Runs a step until nothing more can happen. A malformed step throws, and changes nothing. */
  apply(step: Step): Outcome;
}

/** A drawing, or one vhost of a broker's definitions. */
export class Topology {
  private constructor();
  /** Reads a link, a saved drawing or definitions. The default vhost is the fullest. */
  static parse(text: string, vhost?: string): Topology;
  readonly vhosts: string[];
  readonly warnings: string[];
  /** For definitions, the version that they name chooses. */
  readonly dialect: Dialect;
  /** The same topology, as if its text were given to that broker. */
  withDialect(dialect: Dialect): Topology;
  /** A fresh broker with this topology declared. */
  broker(): Broker;
  explain(message: Message): Explanation[];
  check(): Finding[];
  capacity(): Capacity;
  /** What changes if `newer` replaces this topology, over every routing key and all headers. */
  diff(newer: Topology): Diff;
  /** Without a list, it tests the expectations that are pinned in the drawing. */
  test(expectations?: Expectation[]): TestResult[];
  /** `#v1.…`. The same drawing gives the same link. */
  toLink(): string;
  toDefinitions(): string;
  /** The text of a file in that format. */
  export(format: Format): string;
}
