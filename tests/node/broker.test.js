import assert from "node:assert/strict";
import { execFile, execFileSync } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import test from "node:test";
import { serve } from "./command.js";
import { management, PASSWORD } from "./management.js";

/** The stand-in answers from this process, so the command must not block it. */
function run(args, more) {
  const env = { ...process.env, AMQP_PLAYGROUND_PASSWORD: "", ...more };
  return new Promise((resolve) => {
    execFile(process.execPath, ["npm/cli.js", ...args], { env }, (error, stdout, stderr) => {
      assert.doesNotMatch(stdout + stderr, /s3cret/);
      resolve({ status: error?.code ?? 0, stdout, stderr });
    });
  });
}

async function started(t, options) {
  const broker = await management(options);
  t.after(broker.close);
  return broker;
}

test("a broker is read in pages, behind a prefix and without statistics, by GET alone", async (t) => {
  const broker = await started(t, { spare: 1100, prefix: "/mq", statistics: false });
  const { stdout } = await run(
    ["export", `http://ada@${broker.host}/#/queues`, "--to", "definitions"],
    { AMQP_PLAYGROUND_PASSWORD: PASSWORD },
  );
  const { queues, bindings } = JSON.parse(stdout);
  assert.deepEqual([queues.length, bindings[0].routing_key], [1101, "order.*.paid"]);
  assert.ok(broker.requests.every((request) => request.startsWith("GET /mq/api/")));
});

test("diff finds a broker's drift from a folder", async (t) => {
  const broker = await started(t);
  const folder = mkdtempSync(join(tmpdir(), "amqp-playground-"));
  mkdirSync(join(folder, ".terraform"));
  writeFileSync(join(folder, ".terraform/old.sh"), "rabbitmqadmin -V shop declare queue name=old");
  writeFileSync(
    join(folder, "main.tf"),
    (await run(["export", broker.url, "--to", "terraform"])).stdout,
  );
  assert.equal((await run(["diff", folder, broker.url])).status, 0);
  broker.lists.bindings[0].routing_key = "order.eu.paid";
  assert.match((await run(["diff", folder, broker.url])).stdout, /billing/);
});

test("each way of failing has its own words, and none has the password", async (t) => {
  const broker = await started(t);
  const amqp = createServer((socket) => socket.once("data", () => socket.end("AMQP\0\0\t\x01")));
  await once(amqp.listen(0, "127.0.0.1"), "listening");
  t.after(() => amqp.close());
  const fails = async (address, words) => {
    const { status, stderr } = await run(["check", address]);
    assert.equal(status, 2, stderr);
    assert.match(stderr, words);
  };
  await fails(`ada:s3cret@${broker.host}`, /the user or the password is wrong/);
  await fails(`http://ada@${broker.host}`, /AMQP_PLAYGROUND_PASSWORD/);
  await fails(`http://ada:${PASSWORD}@${broker.host}`, /percent-encode/);
  await fails(`amqp://ada:s3cret@${broker.host}`, /address for AMQP clients/);
  await fails(`${broker.url}/elsewhere`, /not a management API/);
  await fails(`http://ada:s3cret@127.0.0.1:${amqp.address().port}`, /not a management API/);
  broker.close();
  await fails(broker.url, /Nothing answers/);
});

test("a private CA is trusted once it is named", async (t) => {
  const pem = join(mkdtempSync(join(tmpdir(), "amqp-playground-")), "broker.pem");
  const options =
    "req -x509 -newkey rsa:2048 -nodes -subj /CN=broker -addext subjectAltName=IP:127.0.0.1";
  execFileSync("openssl", [...options.split(" "), "-keyout", `${pem}.key`, "-out", pem], {
    stdio: "pipe",
  });
  const broker = await started(t, {
    tls: { cert: readFileSync(pem), key: readFileSync(`${pem}.key`) },
  });
  assert.match((await run(["check", broker.url])).stderr, /not trusted.*NODE_EXTRA_CA_CERTS/);
  assert.equal((await run(["check", broker.url], { NODE_EXTRA_CA_CERTS: pem })).status, 0);
});

test("the relay gives its own page a few reads, and nothing to anybody else", async (t) => {
  const broker = await started(t);
  const { url, stop } = await serve([broker.url, "--port", "0"]);
  t.after(stop);
  const key = new URL(url).searchParams.get("broker");
  const ask = (path, options) => fetch(new URL(`/broker/${path}`, url), options);
  const figures = `${key}/figures?vhost=shop`;
  assert.deepEqual((await (await ask(figures)).json()).queues, {
    billing: { ready: 1204, unacked: 3, consumers: 2, incoming: 120, outgoing: 80.4 },
  });
  for (const path of ["/", `/broker/${key}/topology`, `/broker/${key}/name`]) {
    assert.doesNotMatch(
      await (await fetch(new URL(path, url))).text(),
      new RegExp(`s3cret|${key}`),
    );
  }
  const before = broker.requests.length;
  for (const [status, path, options] of [
    [403, "other/figures?vhost=shop"],
    [403, figures, { headers: { Origin: "http://example.test" } }],
    [405, figures, { method: "DELETE" }],
    [404, `${key}/users`],
    [404, `${key}/figures?vhost=..`],
  ]) {
    assert.equal((await ask(path, options)).status, status, path);
  }
  assert.equal(broker.requests.length, before);
});
