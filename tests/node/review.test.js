// Follows docs/review-a-change.md in a repository of its own.
import assert from "node:assert/strict";
import { existsSync, readFileSync, symlinkSync } from "node:fs";
import { test } from "node:test";
import { CLI, folder, shell } from "./command.js";
import { blocksOf, sessionsOf } from "./manual.js";

const PAGE = "docs/review-a-change.md";
const blocks = (language) => blocksOf(PAGE, language);
const NARROW = "sed -i.bak 's/order.\\*.paid/order.us.paid/' definitions.json";

function repository(t) {
  const [definitions, expectations] = blocks("json");
  const cwd = folder(t, {
    "definitions.json": definitions,
    "expectations.json": expectations,
    "package.json": "{}",
    "node_modules/.bin/.keep": "",
    "topology.yml": blocks("yaml")[0],
    "pre-commit": blocks("sh")[0],
  });
  symlinkSync(CLI, `${cwd}/node_modules/.bin/amqp-playground`);
  const env = {
    PATH: process.env.PATH,
    HOME: cwd,
    npm_config_offline: "true",
    npm_config_update_notifier: "false",
    RUNNER_TEMP: cwd,
    GITHUB_STEP_SUMMARY: `${cwd}/summary.md`,
  };
  const sh = (script) => shell(script, { cwd, env });
  const start = "git init -q; git config user.name test; git config user.email test@example.org";
  assert.equal(sh(`${start}; git commit -q --allow-empty -m first`).status, 0);
  return { cwd, sh };
}

test("each command prints what the page shows", (t) => {
  const { sh } = repository(t);
  for (const { command, output } of sessionsOf(PAGE)) {
    const { stdout, stderr } = sh(command);
    assert.equal(stderr + stdout, output, command);
  }
});

test("the job passes a new file, and fails on a broken expectation or a mistake", (t) => {
  const { cwd, sh } = repository(t);
  const steps = Array.from(blocks("yaml")[0].matchAll(/run: \|\n((?: {10}.*\n)+)/g), (it) => it[1]);
  const job = (change) => {
    assert.equal(sh(`${change}; git add definitions.json; git commit -qm change`).status, 0);
    return steps.map(sh);
  };
  const statuses = (results) => results.map(({ status }) => status);
  assert.deepEqual(statuses(job("true")), [0, 0, 0]);
  assert.deepEqual(statuses(job(NARROW)), [0, 0, 1]);
  const summary = readFileSync(`${cwd}/summary.md`, "utf8");
  assert.ok(summary.endsWith(`${blocks("mermaid")[0]}\`\`\`\n`), summary);

  const [, check] = job(`sed -i.bak 's/"name": "audit"/"name": "log"/' definitions.json`);
  assert.match(check.stdout, /^::error file=definitions\.json,line=10,/m);
  assert.deepEqual([check.status, job("echo damaged > definitions.json")[0].status], [1, 1]);
});

test("actionlint accepts the job", (t) => {
  if (!process.env.PATH.split(":").some((path) => existsSync(`${path}/actionlint`))) {
    return t.skip("actionlint is not installed");
  }
  const { status, stdout } = repository(t).sh("actionlint topology.yml");
  assert.equal(status, 0, stdout);
});

test("the hook judges what is staged", (t) => {
  const { sh } = repository(t);
  const install = "mkdir -p .git/hooks; mv pre-commit .git/hooks; chmod +x .git/hooks/pre-commit";
  const sound = sh(`${install}; git add *ions.json; ${NARROW}; git commit -qm sound`);
  assert.equal(sound.status, 0, sound.stderr);
  const broken = sh("git commit -qam broken");
  assert.match(broken.stderr, /FAIL .*should reach `billing`/);
  assert.equal(broken.status, 1);
});
