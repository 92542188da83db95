#!/usr/bin/env node
// The `amqp-playground` command: its arguments, its help and its exit status.

import { createRequire } from "node:module";
import { Command, CommanderError, InvalidArgumentError, Option } from "commander";
import { DEFAULT_PORT } from "./site.js";
import { print, printable } from "./terminal.js";

const TROUBLE = 2;
const FILES =
  "one topology: files, a folder, a management URL, a shared link, or - for standard input";
const ONE_VHOST = "the vhost to use (default: the fullest)";
const BROKERS = "rabbitmq-3.13, rabbitmq (4.2), rabbitmq-4.3 or lavinmq";

/** @type {(value: string, earlier?: string[]) => string[]} */
const repeated = (value, earlier = []) => [...earlier, value];

/** @type {(typed: string) => string} A bare version is RabbitMQ's. */
const dialect = (typed) => typed.replace(/^(?=\d)/, "rabbitmq-");

/** @param {string} typed */
function portNumber(typed) {
  if (/^\d+$/.test(typed) && Number(typed) <= 65535) return Number(typed);
  throw new InvalidArgumentError("--port must be a number from 0 to 65535.");
}

/**
 * Runs a file in commands/. It is loaded only now, so that help needs no engine, and so that an
 * engine that does not load is trouble and not a failed check.
 * @param {string} name
 * @returns {(this: Command) => Promise<void>}
 */
function run(name) {
  return async function () {
    const { default: command } = await import(`./commands/${name}.js`);
    process.exitCode = await command(...this.processedArgs, this.optsWithGlobals());
  };
}

let help = "";

const program = new Command("amqp-playground")
  .description("Serves the playground to this computer alone, opened on FILE.")
  .usage("[FILE...] [options]\n       amqp-playground COMMAND FILE... [options]")
  .argument("[FILE...]", FILES)
  .option("--vhost <NAME>", ONE_VHOST)
  .option("--port <PORT>", `where to listen (default: ${DEFAULT_PORT}, or a free port)`, portNumber)
  .version(
    createRequire(import.meta.url)("../package.json").version,
    "--version",
    "print the version",
  )
  .helpOption("-h, --help", "print this help")
  .helpCommand("help [COMMAND]", "print a command's help")
  .enablePositionalOptions()
  .configureHelp({ subcommandTerm: (command) => command.name() })
  .configureOutput({ writeOut: (text) => (help += text), outputError() {} })
  .exitOverride()
  .addHelpText("after", "\nExample:\n  rabbitmqctl export_definitions - | amqp-playground -")
  .action(run("open"));

/**
 * @param {string} name
 * @param {{ summary: string, status: string, example: string }} help
 */
function subcommand(name, { summary, status, example }) {
  return program
    .command(name)
    .description(summary)
    .addHelpText("after", `\n${status}\n\nExample:\n  amqp-playground ${name} ${example}`)
    .action(run(name));
}

subcommand("check", {
  summary: "List likely mistakes, and what a broker would refuse.",
  status: "Exits with 1 if a finding is as bad as --fail-on, with 2 on trouble, else with 0.",
  example: "definitions.json --broker rabbitmq-4.3 --fail-on warning",
})
  .argument("<FILE...>", FILES)
  .option("--vhost <NAME>", "only this vhost (default: all)")
  .option("--broker <DIALECT>", `${BROKERS} (default: the file's own version)`, dialect)
  .option("--ignore <RULE>", "leave out a rule; repeat it, or use commas", repeated)
  .addOption(
    new Option("--fail-on <SEVERITY>", "the mildest finding that fails")
      .choices(["error", "warning", "hint"])
      .default("error"),
  )
  .option("--json", "print a JSON list of findings")
  .addOption(
    new Option("--format <FORMAT>", "github annotates the lines of a pull request")
      .choices(["text", "json", "github"])
      .conflicts("json"),
  );

subcommand("diff", {
  summary: "Show which queues gain or lose messages, over all keys.",
  status: `Exits with 0 if routing and settings are the same, with 1 if they change, and with 2
on trouble, or if no change was found but not everything could be compared.`,
  example: "old.json definitions.json --markdown",
})
  .argument("<OLD>", "a file, a folder, a management URL, a shared link, or - for standard input")
  .argument("<NEW>", "the same, after the change")
  .option("--vhost <NAME>", "only this vhost (default: all, paired by name)")
  .option("--broker <DIALECT>", `${BROKERS} (default: each file's own version)`, dialect)
  .option("--json", "print one JSON object")
  .addOption(new Option("--markdown", "for a pull request, with a diagram").conflicts("json"));

subcommand("test", {
  summary: "Test that messages reach exactly the queues that they should.",
  status: `The expectations are a JSON list of such as
  { "exchange": "orders", "routing_key": "order.eu.paid", "reaches": ["billing"] }

Exits with 0 if all hold, with 1 if one fails, and with 2 on trouble or if there are none.`,
  example: "definitions.json --expect expectations.json",
})
  .argument("<FILE...>", FILES)
  .option("--expect <FILE>", "the expectations (default: those pinned in the drawing)")
  .option("--vhost <NAME>", "for expectations that name no vhost (default: the fullest)")
  .option("--broker <DIALECT>", `${BROKERS} (default: the file's own version)`, dialect)
  .option("--json", "print a JSON list of results");

subcommand("explain", {
  summary: "Say why a message reaches each queue, or misses it.",
  status: "Exits with 2 on trouble or if a broker would refuse the message, else with 0.",
  example: "definitions.json --exchange orders --key order.eu.paid",
})
  .argument("<FILE...>", FILES)
  .requiredOption("--exchange <NAME>", 'where it is published; "" is the default exchange')
  .option("--key <KEY>", "its routing key", "")
  .option("--header <NAME=VALUE>", 'repeat it for more; 1 is a number, and "1" is text', repeated)
  .option("--vhost <NAME>", ONE_VHOST)
  .option("--broker <DIALECT>", `${BROKERS} (default: the file's own version)`, dialect)
  .option("--json", "print a JSON list, with every queue");

subcommand("export", {
  summary: "Write the topology in another form, to standard output.",
  status: "Exits with 2 on trouble, else with 0.",
  example: "definitions.json --to python > topology.py",
})
  .argument("<FILE...>", FILES)
  .requiredOption(
    "--to <FORMAT>",
    "definitions, python, javascript, java, go, mermaid, terraform or operator",
  )
  .option("--vhost <NAME>", "only this vhost (default: all)");

subcommand("link", {
  summary: "Print a link that holds the topology.",
  status: "Exits with 2 on trouble, else with 0.",
  example: "definitions.json --site https://example.org/playground/",
})
  .argument("<FILE...>", FILES)
  .option("--site <URL>", "the page's address (default: print only the part from the #)")
  .option("--vhost <NAME>", ONE_VHOST);

try {
  await program.parseAsync().catch((error) => {
    if (error instanceof CommanderError && help) return print(help);
    // The library has printed the help, for a command that it does not know.
    if (error.code === "commander.help") throw new Error("There is no such command.");
    throw error;
  });
} catch (error) {
  const { message } = /** @type {Error} */ (error);
  const line = message.replace(/^error: /, "").replaceAll("\n", " ");
  // An argument that was meant as a broker's address may be quoted, with its password.
  const shown = line.replace(/:(?!\/\/)\S+@/g, ":…@");
  console.error(`amqp-playground: ${printable(shown)}`);
  // Also ends a server whose address could not be printed.
  process.exit(TROUBLE);
}
