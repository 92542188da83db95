// Running the `amqp-playground` command from tests.
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, resolve } from "node:path";

export const CLI = resolve("npm/cli.js");
export const FILE = "tests/node/definitions.json";
export const SOUND = readFileSync(FILE, "utf8");

const OPTIONS = { encoding: "utf8", timeout: 60_000 };

/** The sound file, plus a smaller vhost whose queue dead-letters to an exchange that is missing. */
export function withMistake(name = "jobs") {
  const definitions = JSON.parse(SOUND);
  definitions.vhosts.push({ name: "small" });
  const queue = { vhost: "small", name, durable: true };
  definitions.queues.push({ ...queue, arguments: { "x-dead-letter-exchange": "gone" } });
  return JSON.stringify(definitions);
}

export const run = (args, input, cwd) =>
  spawnSync(process.execPath, [CLI, ...args], { ...OPTIONS, input, cwd });

/** Runs Bash, in which `amqp-playground` is the command. */
export function shell(script, options) {
  const command = `amqp-playground() { "${process.execPath}" "${CLI}" "$@"; }`;
  return spawnSync("bash", ["-ec", `${command}\n${script}`], { ...OPTIONS, ...options });
}

/** A folder with these files, for the length of one test. It is within the package. */
export function folder(t, files) {
  mkdirSync("target", { recursive: true });
  const root = resolve(mkdtempSync("target/command-test-"));
  t.after(() => rmSync(root, { recursive: true }));
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(`${root}/${name}`), { recursive: true });
    writeFileSync(`${root}/${name}`, text);
  }
  return root;
}

/** Starts the server, and resolves once it has printed its address. */
export async function serve(args, input = "", cli = CLI) {
  const child = spawn(process.execPath, [cli, ...args], { stdio: ["pipe", "pipe", "inherit"] });
  child.stdin.end(input);
  const [output] = await Promise.race([once(child.stdout, "data"), once(child, "exit")]);
  const url = /http:\S+/.exec(output)?.[0];
  if (!url) throw new Error(`The command printed no address: ${output}`);
  return { url, stop: () => child.kill() };
}
