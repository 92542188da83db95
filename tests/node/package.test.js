import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { copyFileSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { test } from "node:test";
import * as exported from "amqp-playground";
import { caseFiles, casesIn } from "../recorded.js";

const { Broker, Topology } = exported;

// Inside the package, so that a file there can import it by name.
const SCRATCH = "target/package-test";
mkdirSync(SCRATCH, { recursive: true });

// The frozen public surface. Changing this list is a breaking change or a new promise.
const SURFACE = {
  Broker: ["apply"],
  Topology: [
    "broker",
    "capacity",
    "check",
    "dialect",
    "diff",
    "explain",
    "export",
    "parse",
    "test",
    "toDefinitions",
    "toLink",
    "vhosts",
    "warnings",
    "withDialect",
  ],
  convert: [],
};

test("the package exports the public surface and no more", () => {
  const fromLanguageOrBindgen = /^(constructor|length|name|prototype|free|__.*)$/;
  const members = (type) =>
    [type, type.prototype ?? {}]
      .flatMap(Object.getOwnPropertyNames)
      .filter((name) => !fromLanguageOrBindgen.test(name))
      .sort();
  const found = Object.entries(exported).map(([name, type]) => [name, members(type)]);
  assert.deepEqual(Object.fromEntries(found), SURFACE);
});

test("require gives the same classes as import", () => {
  assert.equal(createRequire(import.meta.url)("amqp-playground").Broker, Broker);
});

test("the types have that surface, and describe real steps and results exactly", () => {
  const lines = ['import * as api from "amqp-playground";'];
  const claim = (value, type) => lines.push(`void (${JSON.stringify(value)} satisfies ${type});`);

  for (const [name, members] of Object.entries(SURFACE).filter(([, it]) => it.length)) {
    const keys = `Exclude<keyof api.${name} | keyof typeof api.${name}, "prototype">`;
    claim(Object.fromEntries(members.map((member) => [member, 1])), `Record<${keys}, 1>`);
  }
  for (const file of caseFiles) {
    for (const { steps } of casesIn(file).slice(0, 3)) {
      const broker = new Broker();
      for (const step of steps) {
        delete step.expect;
        claim(step, "api.Step");
        claim(broker.apply(step), "api.Outcome");
      }
    }
  }
  const definitions = readFileSync("tests/node/definitions.json", "utf8");
  claim(exported.convert([{ name: "shop.json", text: definitions }]), "api.Converted");
  for (const example of ["topic", "capacity"]) {
    const topology = Topology.parse(readFileSync(`www/examples/${example}.json`, "utf8"));
    claim(topology.check(), "api.Finding[]");
    claim(topology.capacity(), "api.Capacity");
    claim(topology.explain({ exchange: "", routing_key: "lights" }), "api.Explanation[]");
  }

  writeFileSync(`${SCRATCH}/claims.ts`, lines.join("\n"));
  const options = ["--noEmit", "--strict", "--module", "nodenext", `${SCRATCH}/claims.ts`];
  const { status, stdout } = spawnSync("node_modules/.bin/tsc", options, { encoding: "utf8" });
  assert.equal(status, 0, stdout);
});

test("the routing test in the docs passes, and fails once the binding changes", () => {
  const [, snippet] = /```js\n(.*?)```/s.exec(readFileSync("docs/command-line.md", "utf8"));
  assert.ok(snippet.trim().split("\n").length <= 10);
  writeFileSync(`${SCRATCH}/routing.test.mjs`, snippet);
  const definitions = `${SCRATCH}/definitions.json`;
  const run = () => spawnSync(process.execPath, ["routing.test.mjs"], { cwd: SCRATCH, env: {} });

  copyFileSync("tests/node/definitions.json", definitions);
  assert.equal(run().status, 0);
  writeFileSync(definitions, readFileSync(definitions, "utf8").replace("*.paid", "paid"));
  assert.equal(run().status, 1);
});
