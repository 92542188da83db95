/** Where one part of a topology is written. */
export interface SourceLine {
  kind: "vhost" | "exchange" | "queue" | "binding" | "policy" | "operator policy" | "parameter";
  vhost: string;
  /** Of a binding, its source. */
  name: string;
  /** Only a binding has this and the next two. */
  destination?: string;
  destination_type?: "queue" | "exchange";
  routing_key?: string;
  file: string;
  /** From 1. */
  line: number;
}

export interface Converted {
  /** Every vhost, for `Topology.parse`. */
  definitions: string;
  /** What could not be worked out, each as `file:line: sentence`. */
  warnings: string[];
  sources: SourceLine[];
}

/** Reads files as one topology, in any form that people keep one in. Nothing is run. */
export function convert(files: { name: string; text: string }[]): Converted;
