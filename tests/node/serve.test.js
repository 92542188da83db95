import assert from "node:assert/strict";
import { cpSync, symlinkSync } from "node:fs";
import { get } from "node:http";
import { resolve } from "node:path";
import { test } from "node:test";
import { brotliCompressSync } from "node:zlib";
import { Topology } from "amqp-playground";
import { FILE, folder, run, serve, SOUND, withMistake } from "./command.js";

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

test("a range that makes no sense gets the whole file, and the server goes on", async (t) => {
  const { url, stop } = await serve(["--port", "0"]);
  t.after(stop);
  for (const range of ["bytes=5-2", "bytes=-5", "bytes=x", "bytes=0-0"]) {
    const reply = await fetch(`${url}examples/topic.json`, { headers: { range } });
    assert.ok((await reply.json()).nodes, range);
  }
});

test("a precompressed file is served to those who accept it", async (t) => {
  const copy = folder(t, {
    "dist/index.html": "",
    "dist/a.wasm": "plain",
    "dist/a.wasm.br": brotliCompressSync("packed"),
  });
  for (const name of ["npm", "package.json"]) cpSync(name, `${copy}/${name}`, { recursive: true });
  symlinkSync(resolve("dist/tools"), `${copy}/dist/tools`);
  const { url, stop } = await serve(["--port", "0"], "", `${copy}/npm/cli.js`);
  t.after(stop);
  for (const [accepted, expected] of [
    ["gzip, deflate, br, zstd", "packed"],
    ["br;q=0.5", "packed"],
    ["gzip, br;q=0", "plain"],
    ["identity", "plain"],
  ]) {
    const reply = await fetch(`${url}a.wasm`, { headers: { "accept-encoding": accepted } });
    assert.deepEqual(
      [await reply.text(), reply.headers.get("content-type"), reply.headers.get("vary")],
      [expected, "application/wasm", "Accept-Encoding"],
    );
  }
});
