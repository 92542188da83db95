// `Topology.export` gives the programs of the Code tab. `./dev rabbitmq exports` runs them.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { Script } from "node:vm";
import { Topology } from "amqp-playground";

const example = (name) => Topology.parse(readFileSync(`www/examples/${name}.json`, "utf8"));

test("each language has the consumers, with their prefetch and replies", () => {
  const rpc = example("tutorial-6");
  for (const [format, ...parts] of [
    ["python", "prefetch_count=1", "properties.reply_to"],
    ["javascript", "prefetch(1)", "message.properties.replyTo"],
    ["java", "basicQos(1)", "getReplyTo()"],
    ["go", "Qos(1,", "message.ReplyTo"],
  ]) {
    for (const part of parts) assert.ok(rpc.export(format).includes(part), `${part} in ${format}`);
  }
});

test("every example's JavaScript parses", () => {
  for (const { name } of JSON.parse(readFileSync("www/examples/index.json", "utf8"))) {
    assert.doesNotThrow(() => new Script(example(name).export("javascript")), name);
  }
});

test("an unknown format is refused, with the names of the known ones", () => {
  assert.throws(() => example("saga").export("cobol"), /cobol.*python/);
});
