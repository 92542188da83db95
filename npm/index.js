// The package's public part. index.d.ts describes it.

import { engine } from "./engine.js";

export const { Broker, Topology, convert } = engine;
