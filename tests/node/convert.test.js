import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import test from "node:test";
import { convert, Topology } from "amqp-playground";

const SAMPLES = "src/interop/forms/tests/samples";
const samples = readdirSync(SAMPLES).map((name) => ({
  name,
  text: readFileSync(`${SAMPLES}/${name}`, "utf8"),
}));
const open = (files) => Topology.parse(convert(files).definitions);

test("every form gives a topology that routes, and says where its queue is written", () => {
  for (const file of samples) {
    const [why] = open([file]).explain({ exchange: "orders", routing_key: "order.eu.paid" });
    assert.deepEqual([why.queue, why.reached], ["billing", true], file.name);
    const { line, ...queue } = convert([file]).sources.find(({ kind }) => kind === "queue");
    assert.deepEqual(queue, { kind: "queue", vhost: "shop", name: "billing", file: file.name });
    assert.match(file.text.split("\n")[line - 1], /billing/);
  }
});

test("Terraform and Operator exports read back", () => {
  const topology = open(samples.slice(0, 1));
  for (const format of ["terraform", "operator"]) {
    const again = open([{ name: "", text: topology.export(format) }]);
    assert.equal(again.toDefinitions(), topology.toDefinitions());
  }
});

test("deep nesting is refused within the wasm's own stack, and misuse is named", () => {
  const queue = (name) => `resource "rabbitmq_queue" "q" {\nname = ${name}\n}`;
  const chain = Array.from({ length: 999 }, (_, n) => `a${n} = local.a${n + 1}`).join("\n");
  const declare = "rabbitmqadmin declare queue name=a";
  for (const [name, text] of [
    ["a.tf", queue("[".repeat(9999))],
    ["a.tf", queue('"${'.repeat(9999))],
    ["a.tf", `locals {\n${chain}\n}\n${queue("local.a0")}`],
    ["a.yaml", `queues: ${"[".repeat(9999)}`],
    ["a.sh", `f() { f; }; f; ${declare}`],
    ["a.sh", `${"( ".repeat(9999)}${declare}`],
    ["a.sh", `${"$(".repeat(9999)}${declare}`],
  ]) {
    assert.throws(() => convert([{ name, text }]), /past the limit/, text.slice(0, 60));
  }
  assert.throws(() => convert("main.tf"), /a list of \{ name, text \}/);
  assert.throws(() => convert([{ name: "a.tf" }]), /both strings/);
});
