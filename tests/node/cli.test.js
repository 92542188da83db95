import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { get } from "node:http";
import { test } from "node:test";
import { Topology } from "amqp-playground";
import { run, serve } from "./command.js";

const FILE = "tests/node/definitions.json";
const SOUND = readFileSync(FILE, "utf8");

/** The sound file, plus a smaller vhost whose queue dead-letters to an exchange that is missing. */
function withMistake(name = "jobs") {
  const definitions = JSON.parse(SOUND);
  definitions.vhosts.push({ name: "small" });
  const queue = { vhost: "small", name, durable: true };
  definitions.queues.push({ ...queue, arguments: { "x-dead-letter-exchange": "gone" } });
  return JSON.stringify(definitions);
}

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
  assert.deepEqual(JSON.parse(stdout), expected);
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
  assert.equal(linked.stdout, saved.stdout);
});

for (const [args, input, message] of [
  [["check", "missing.json"], "", /missing\.json: no such file/],
  [["missing.json"], "", /missing\.json: no such file/],
  [["check", "tests"], "", /tests: .*directory/],
  [["check", "-"], "", /standard input: /],
  [["check", "-", "--json"], SOUND.slice(0, 90), /standard input: .*line/],
  [["-"], "{}", /standard input: /],
  [["check", "-"], Buffer.alloc(100_000_001, " "), /limit of 100 MB/],
  [["check"], "", /one FILE/],
  [[FILE, FILE], "", /one FILE/],
  [[FILE, "--vhost", "nowhere"], "", /`nowhere`/],
  [["--vhost", "shop"], "", /needs a FILE/],
  [["--port", "http"], "", /--port must be a number/],
  [["check", FILE, "--jsno"], "", /--jsno/],
]) {
  test(`${args.join(" ")} exits with 2 and says ${message}`, () => {
    const { status, stdout, stderr } = run(args, input);
    assert.match(stderr, message);
    assert.deepEqual([status, stdout, stderr.trim().split("\n").length], [2, "", 1]);
  });
}

test("both commands have help", () => {
  for (const [args, option] of [
    [["--help"], /--port/],
    [["check", "--help"], /Exits with 1/],
  ]) {
    const { status, stdout } = run(args);
    assert.match(stdout, option);
    assert.equal(status, 0);
  }
});

async function servedFile(url) {
  const page = await (await fetch(url)).text();
  const [, file] = /amqp-playground-command" content="(.+?)"/.exec(page);
  return (await fetch(url + file)).text();
}

test("the server gives the page and its file to loopback names only", async (t) => {
  const { url, stop } = await serve([FILE, "--port", "0"]);
  t.after(stop);
  assert.match(url, /^http:\/\/127\.0\.0\.1:\d+\/$/);
  assert.equal(await servedFile(url), SOUND);
  assert.equal((await fetch(`${url}examples/topic.json`)).status, 200);
  assert.equal((await fetch(`${url}package.json`)).status, 404);
  const reply = await new Promise((done) => get(url, { headers: { host: "other.test" } }, done));
  assert.equal(reply.resume().statusCode, 403);
});

test("--vhost gives the page that vhost", async (t) => {
  const { url, stop } = await serve(["-", "--vhost", "small", "--port", "0"], withMistake());
  t.after(stop);
  const { queues } = JSON.parse(Topology.parse(await servedFile(url)).toDefinitions());
  assert.deepEqual(
    queues.map(({ name }) => name),
    ["jobs"],
  );
});

test("a chosen port that is taken is an error, and the default one gives way", async (t) => {
  const first = await serve([]);
  t.after(first.stop);
  const second = await serve([]);
  t.after(second.stop);
  assert.notEqual(second.url, first.url);
  const { status, stderr } = run(["--port", new URL(first.url).port]);
  assert.match(stderr, /is in use/);
  assert.equal(status, 2);
});
