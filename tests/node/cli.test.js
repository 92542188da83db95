import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { Topology } from "amqp-playground";
import { FILE, folder, run, shell, SOUND, withMistake } from "./command.js";

test("check passes a file without errors", () => {
  const { status, stdout } = run(["check", FILE]);
  assert.match(stdout, /^0 errors, .* in 1 vhost\.$/m);
  assert.equal(status, 0);
});

test("check finds an error outside the fullest vhost", () => {
  const { status, stdout } = run(["check", "-"], withMistake());
  assert.match(stdout, /^vhost small\n\n {2}error: .*jobs.*\n.*`gone`/m);
  assert.match(stdout, /^1 error, .* in 2 vhosts\.$/m);
  assert.equal(status, 1);
});

test("check --json prints the library's findings, each with its vhost", () => {
  const text = withMistake();
  const { status, stdout } = run(["check", "--json", "-"], text);
  const expected = Topology.parse(text).vhosts.flatMap((vhost) =>
    Topology.parse(text, vhost)
      .check()
      .map((finding) => ({ vhost, ...finding })),
  );
  const found = JSON.parse(stdout);
  found.forEach((finding) => delete finding.locations);
  assert.deepEqual(found, expected);
  assert.equal(status, 1);
});

test("a control character in a name does not reach the terminal", () => {
  const { stdout, stderr } = run(["check", "-"], withMistake("a\u001bb"));
  assert.match(stdout, /error: /);
  assert.ok(!(stdout + stderr).includes("\u001b"));
});

const marked = `\ufeff${withMistake("künd€")}\r\n`;
for (const [encoding, bytes] of Object.entries({
  "UTF-8": Buffer.from(marked),
  "UTF-16LE": Buffer.from(marked, "utf16le"),
  "UTF-16BE": Buffer.from(marked, "utf16le").swap16(),
})) {
  test(`check reads ${encoding} with a byte order mark`, () => {
    assert.match(run(["check", "-"], bytes).stdout, /error: .*künd€/);
  });
}

test("check reads a saved drawing and a link", () => {
  const file = "www/examples/topic.json";
  const link = `https://example.org/${Topology.parse(readFileSync(file, "utf8")).toLink()}\n`;
  const [saved, linked] = [run(["check", file]), run(["check", "-"], link)];
  assert.deepEqual([saved.status, linked.status], [0, 0]);
  const unplaced = ({ stdout }) => stdout.replace(/^ {4}at .*\n/gm, "");
  assert.equal(unplaced(linked), unplaced(saved));
  assert.equal(unplaced(run(["check", link.trim()])), unplaced(saved));
});

for (const [args, input, message] of [
  [["check", "missing.json"], "", /missing\.json: no such file/],
  [["missing.json"], "", /missing\.json: no such file/],
  [["check", "src/order"], "", /order: .*directory/],
  [["chek", FILE], "", /chek: no such file or command/],
  [["check", "-"], "", /standard input: /],
  [["check", "-", "--json"], SOUND.slice(0, 90), /standard input: .*line/],
  [["-"], "{}", /standard input: /],
  [["check", "-"], Buffer.alloc(100_000_001, " "), /limit of 100 MB/],
  [["check"], "", /missing .*FILE/],
  [[FILE, "--vhost", "nowhere"], "", /`nowhere`/],
  [["--vhost", "shop"], "", /needs a FILE/],
  [["--port", "http"], "", /--port must be a number/],
  [["check", FILE, "--jsno"], "", /--jsno.*Did you mean --json/],
  [["check", FILE, "--ignore", "policy_tie"], "", /Did you mean .*policy-tie/],
  [["check", FILE, "--fail-on", "all"], "", /error, warning, hint/],
  [["check", FILE, "--broker", "kafka"], "", /lavinmq/],
  [["diff", FILE], "", /missing .*NEW/],
  [["diff", FILE, "missing.json"], "", /missing\.json: no such file/],
  [["diff", FILE, FILE, "--vhost", "nowhere"], "", /`nowhere`.*`shop`/],
  [["test", FILE], "", /no expectations/],
  [["test", FILE, "--expect", "-"], '[{"exchange": ""}]', /input: Expectation 1: .*`reaches`/],
  [["explain", FILE, "--exchange", "order"], "", /`order`/],
  [["explain", FILE, "--exchange", "orders", "--header", "a"], "", /NAME=VALUE/],
  [["export", FILE, "--to", "cobol"], "", /`cobol`.*`python`/],
  [["link", FILE, "--site", "example.org"], "", /whole address/],
]) {
  test(`${args.join(" ")} exits with 2 and says ${message}`, () => {
    const { status, stdout, stderr } = run(args, input);
    assert.match(stderr, message);
    assert.deepEqual([status, stdout, stderr.trim().split("\n").length], [2, "", 1]);
  });
}

test("every command has help, with an example of itself", () => {
  for (const name of ["", "check", "diff", "test", "explain", "export", "link"]) {
    const { status, stdout } = run([name, "--help"].filter(Boolean));
    assert.match(stdout, new RegExp(`--vhost.*\nExample:\n[^\n]*amqp-playground ${name}`, "s"));
    assert.equal(status, 0);
  }
});

test("check chooses its vhost, rules and severity", () => {
  const status = (...args) => run(["check", "-", ...args], withMistake()).status;
  const ignore = ["--ignore", "missing-dead-letter-exchange"];
  assert.deepEqual([status("--vhost", "shop"), status("--vhost", "small")], [0, 1]);
  assert.equal(status(...ignore), 0);
  const warned = (...args) => run(["check", "-", ...args], SOUND.replace("*.paid", "paid*")).status;
  assert.deepEqual(
    [warned(), warned("--fail-on", "warning"), warned("--fail-on", "hint")],
    [0, 1, 1],
  );
});

test("check --broker judges the file as that broker would", () => {
  const text = JSON.stringify({ queues: [{ vhost: "/", name: "jobs", durable: false }] });
  const fails = (broker) =>
    JSON.parse(run(["check", "-", "--json", "--broker", broker], text).stdout).some(
      (finding) => finding.severity === "error",
    );
  assert.deepEqual(["rabbitmq", "rabbitmq-4.3"].map(fails), [false, true]);
});

test("several files, or their folder, are one topology, and a finding has its file and line", (t) => {
  const { bindings, ...declarations } = JSON.parse(SOUND);
  const lines = bindings.reverse().map((it) => JSON.stringify(it).replace("*.paid", "100%*"));
  const cwd = folder(t, {
    "queues.json": JSON.stringify(declarations),
    "a,b.json": `{"bindings": [\n${lines.join(",\n")}\n]}`,
  });
  for (const files of [["queues.json", "a,b.json"], ["."]]) {
    const found = JSON.parse(run(["check", ...files, "--json"], "", cwd).stdout);
    assert.deepEqual(
      found.map(({ rule, locations }) => [rule, locations]),
      [["partial-wildcard", [{ file: "a,b.json", line: 3 }]]],
    );
  }
  assert.match(
    run(["check", ".", "--format", "github"], "", cwd).stdout,
    /^::warning file=a%2Cb\.json,line=3,title=partial-wildcard in vhost shop::.*100%25\*/,
  );
});

test("test fails by the expectation that does not hold, in the vhost that it names", (t) => {
  const paid = { exchange: "orders", routing_key: "order.eu.paid", reaches: ["billing", "audit"] };
  const job = { vhost: "small", exchange: "", routing_key: "jobs", reaches: ["jobs"] };
  const list = `\ufeff${JSON.stringify([job, paid])}\r\n`;
  const args = ["test", "-", "--expect", `${folder(t, { "list.json": list })}/list.json`];
  assert.equal(run(args, withMistake()).status, 0);
  const { status, stdout } = run(args, withMistake().replace("*.paid", "paid"));
  assert.match(stdout, /^ok .*`jobs`.*\nFAIL .*should reach `billing`.*\n\n1 of 2 expectations/);
  assert.equal(status, 1);

  const nodes = [{ kind: "queue", name: "jobs" }];
  const drawing = JSON.stringify({ amqp_playground: 2, nodes, expectations: [job] });
  assert.match(run(["test", "-"], drawing).stdout, /1 of 1 expectation held/);
});

test("explain gives the library's reasons, and reads a header as the page does", () => {
  const message = { exchange: "orders", routing_key: "order.paid" };
  const { stdout } = run([
    "explain",
    FILE,
    "--exchange",
    "orders",
    "--key",
    "order.paid",
    "--json",
  ]);
  assert.deepEqual(JSON.parse(stdout), Topology.parse(SOUND).explain(message));

  const definitions = JSON.parse(SOUND.replace("topic", "headers"));
  definitions.bindings.forEach((it, at) => (it.arguments = { n: [1, "1"][at], url: "a=b" }));
  const reached = (header) => {
    const args = [
      "explain",
      "-",
      "--exchange",
      "orders",
      "--header",
      header,
      "--header",
      "url=a=b",
    ];
    return /reaches 1 of 2 queues\.\s+reaches (\w+)/.exec(
      run(args, JSON.stringify(definitions)).stdout,
    )?.[1];
  };
  assert.deepEqual(["n=1", 'n="1"'].map(reached), ["billing", "audit"]);
});

test("export covers every vhost unless one is chosen, and a link holds one", () => {
  const output = (...args) => run([...args, "-"], withMistake()).stdout;
  assert.deepEqual(Topology.parse(output("export", "--to", "definitions")).vhosts, [
    "shop",
    "small",
  ]);
  assert.match(output("export", "--to", "python"), /billing.*jobs/s);
  const small = Topology.parse(withMistake(), "small");
  assert.equal(output("export", "--to", "go", "--vhost", "small"), small.export("go"));
  assert.equal(output("link", "--vhost", "small"), `${small.toLink()}\n`);
  assert.match(output("link", "--site", "https://example.org/a/"), /^https:\/\/example.org\/a\/#v/);
});

test("output that cannot be written is trouble", { skip: !existsSync("/dev/full") }, (t) => {
  const file = `${folder(t, {})}/out`;
  for (const [line, reason] of [
    [`amqp-playground check ${FILE} --json >/dev/full`, /no space left/],
    ["amqp-playground --help >/dev/full", /no space left/],
    ["amqp-playground --port 0 >/dev/full", /no space left/],
    [`ulimit -f 1; amqp-playground export ${FILE} --to go >${file}`, /too large/],
  ]) {
    const { status, stderr } = shell(line);
    assert.match(stderr, reason);
    assert.equal(status, 2, line);
  }
});

test("a reader that stops early is no trouble", () => {
  const { status, stderr } = shell(`set -o pipefail; amqp-playground link ${FILE} | true`);
  assert.deepEqual([status, stderr], [0, ""]);
});
