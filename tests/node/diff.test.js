import assert from "node:assert/strict";
import { test } from "node:test";
import { Topology } from "amqp-playground";
import { FILE, folder, run, SOUND, withMistake } from "./command.js";

const diff = (newer, ...args) => run(["diff", FILE, "-", ...args], newer);

function edited(edit) {
  const definitions = JSON.parse(SOUND);
  edit(definitions);
  return JSON.stringify(definitions);
}

test("a refactoring exits with 0, and is listed", () => {
  const { status, stdout } = diff(SOUND.replace('"#"', '"#.#"'));
  assert.match(stdout, /\+ The binding `#\.#`.*No change of routing or settings\.\n$/s);
  assert.equal(status, 0);
});

test("a change of routing or of a setting exits with 1, without colour in a pipe", () => {
  const lost = diff(SOUND.replace("*.paid", "us.paid"));
  assert.match(lost.stdout, /^ {4}- `billing` no longer gets `order\.\w+\.paid`\.$/m);
  const limited = diff(edited(({ queues }) => (queues[0].arguments = { "x-max-length": 5 })));
  assert.match(limited.stdout, /`max-length` of the queue `billing`.*deleted first/s);
  assert.deepEqual([lost.status, limited.status], [1, 1]);
});

test("--json is the library's diff, with the vhost in each entry", () => {
  const newer = SOUND.replace("*.paid", "paid*");
  const expected = Topology.parse(SOUND).diff(Topology.parse(newer));
  for (const list of Object.values(expected).filter(Array.isArray)) {
    list.forEach((entry) => (entry.vhost = "shop"));
  }
  assert.deepEqual(JSON.parse(diff(newer, "--json").stdout), { ...expected, unread: [] });
});

test("vhosts are paired by name, and one without a name stands for the other side's", () => {
  const { routing, added } = JSON.parse(diff(withMistake(), "--json").stdout);
  assert.deepEqual(
    [...routing, ...added].map(({ vhost, queue, name }) => `${vhost} ${queue ?? name}`),
    ["small jobs", "small small", "small jobs"],
  );
  assert.equal(diff(withMistake(), "--vhost", "shop").status, 0);
  assert.equal(diff(SOUND.replaceAll('"shop"', '"other"')).status, 1);
  const unnamed = edited((file) => delete file.vhosts).replaceAll('"vhost":"shop",', "");
  assert.equal(diff(unnamed).status, 0);
});

test("finding no change is trouble if a part could not be compared", (t) => {
  const older = SOUND.replace("topic", "x-unheard-of");
  const cwd = folder(t, { "old.json": older, "new.json": older.replace("*.paid", "paid") });
  const { status, stdout } = run(["diff", "old.json", "new.json"], "", cwd);
  assert.match(stdout, /from `orders` to `billing` was not compared in full/);
  assert.equal(status, 2);
});

test("a name is never markup, in the lists or in the diagram", () => {
  const name = '"]] <img> ```\n# @all';
  const { stdout } = diff(SOUND.replaceAll('"billing"', JSON.stringify(name)), "--markdown");
  const [lists, chart, rest] = stdout.split("```");
  assert.match(lists, /<img>/);
  assert.doesNotMatch(lists.replace(/`[^`\n]+`/g, ""), /<img>|@all|`/);
  assert.match(chart, /\[\["#34;#93;#93; #60;img#62; /);
  assert.equal(rest, "\n");
});

test("a large change fits a comment on GitHub, and says what it leaves out", () => {
  const queues = Array.from({ length: 2000 }, (_, n) => ({
    vhost: `team-${n % 50}`,
    name: `${"queue-".repeat(10)}${n}`,
    durable: true,
  }));
  const { stdout } = diff(JSON.stringify({ queues }), "--markdown");
  assert.ok(stdout.length < 65_536);
  assert.match(stdout, /^## 2004 routing changes\n.*And 15 more.*There is more/s);
});

test("what could not be worked out is named, and a damaged file is trouble", (t) => {
  const binding = (key) => `resource "rabbitmq_binding" "b" {
    source = "amq.topic"
    destination = "q"
    destination_type = "queue"
    routing_key = "${key}.\${var.unset}"
  }`;
  const cwd = folder(t, {
    "old.tf": binding("order"),
    "new.tf": binding("invoice"),
    "infra/definitions.json": SOUND,
    "infra/cut.tf": 'resource "rabbitmq_queue" "q" { name = "',
  });
  const { stdout } = run(["diff", "old.tf", "new.tf", "--markdown"], "", cwd);
  assert.match(stdout, /not all was compared.*Not worked out.*old\.tf:1.*new\.tf:1/s);
  assert.equal(run(["check", "infra"], "", cwd).status, 2);
  assert.doesNotMatch(run(["check", "ada:s3cret@mq"]).stderr, /s3cret/);
});
