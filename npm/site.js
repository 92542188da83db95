import { fileURLToPath } from "node:url";

/** The folder of the built site. */
export const SITE = fileURLToPath(new URL("../dist", import.meta.url));

// The browser keeps recent drawings for each port, so the port stays the same where it can.
export const DEFAULT_PORT = 8672;
