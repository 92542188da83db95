// The manual's commands, code and links. review.test.js follows docs/review-a-change.md.
import assert from "node:assert/strict";
import { execFile, spawnSync } from "node:child_process";
import { existsSync, readFileSync, readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { promisify } from "node:util";
import { Topology } from "amqp-playground";
import { CLI, FILE, serve, shell } from "./command.js";
import { management } from "./management.js";
import { blocksOf, sessionsOf } from "./manual.js";

const DOCS = readdirSync("docs").filter((name) => name.endsWith(".md"));
const PAGES = ["README.md", ...DOCS.map((name) => `docs/${name}`)];
const read = (path) => readFileSync(path, "utf8");

/** Each match's first group, with its page. */
const mentions = (pattern) =>
  PAGES.flatMap((page) => Array.from(read(page).matchAll(pattern), (it) => [page, it[1]]));

/** The arguments of each line that runs the command. */
const commandsOf = (page) =>
  blocksOf(page, "sh")
    .flatMap((block) => Array.from(block.matchAll(/amqp-playground\b(.*?)(?: +#.*)?$/gm)))
    .map(([, args]) => args.split(" ").filter(Boolean));

test("every link leads to a file, and to a heading in it", () => {
  const anchor = (line) =>
    line
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .trim()
      .replaceAll(" ", "-");
  for (const [page, link] of mentions(/\]\((?!http)([^)]+)\)/g)) {
    const [path, heading] = link.split("#");
    const file = path ? join(dirname(page), path) : page;
    assert.ok(existsSync(file), `${page}: ${link}`);
    const headings =
      heading &&
      read(file)
        .match(/^#+ .*/gm)
        .map(anchor);
    assert.ok(!heading || headings.includes(heading), `${page}: ${link}`);
  }
  const listed = read("README.md");
  assert.deepEqual(
    DOCS.filter((name) => !listed.includes(`(docs/${name})`)),
    [],
  );
});

test("every example, lesson and ./dev command that it names exists", () => {
  for (const [page, route] of mentions(/#((?:example|lesson)\/(?!practice)[a-z][\w-]*)/g)) {
    assert.ok(existsSync(`www/${route.replace("/", "s/")}.json`), `${page}: ${route}`);
  }
  const usage = shell("./dev help").stdout;
  for (const [page, command] of mentions(/\.\/dev ([a-z]+)/g)) {
    assert.match(usage, new RegExp(`^  ${command} `, "m"), page);
  }
});

test("the commands for a lost message print what the page shows", () => {
  for (const { command, output } of sessionsOf("docs/lost-message.md")) {
    const { stdout, stderr } = shell(command.replace(/^npx /, ""));
    assert.equal(stderr + stdout, output);
  }
});

test("the API's examples end by printing what their comments say", () => {
  for (const input of blocksOf("docs/api.md", "js")) {
    const options = { input, encoding: "utf8" };
    const { stdout, stderr } = spawnSync(process.execPath, ["--input-type=module"], options);
    assert.equal(stdout.trim().split("\n").at(-1), /\/\/ (.*)\n$/.exec(input)[1], stderr);
  }
});

test("the format's Python makes a link of the format's drawing", () => {
  const [[code], [input]] = ["python", "json"].map((it) => blocksOf("docs/format.md", it));
  const program = `${code}\nimport sys; print(link(sys.stdin.buffer.read()))`;
  const { stdout } = spawnSync("python3", ["-c", program], { input, encoding: "utf8" });
  assert.equal(Topology.parse(stdout).toLink(), Topology.parse(input).toLink());
});

test("the commands that serve the page do", async (t) => {
  for (const args of commandsOf("docs/command-line.md")) {
    const own = args.map((arg) => arg.replace("definitions.json", FILE));
    const { url, stop } = await serve([...own, "--port", "0"], read(FILE));
    t.after(stop);
    assert.match(await (await fetch(url)).text(), /AMQP Playground/);
  }
});

test("the commands for a live broker work on a stand-in for one", async (t) => {
  const broker = await management();
  t.after(broker.close);
  const local = (arg) =>
    arg.startsWith("http") ? broker.url : arg.replace("definitions.json", FILE);
  const printed = { check: /0 errors/, diff: /`audit` no longer gets/ };
  for (const args of commandsOf("docs/live-broker.md").map((it) => it.map(local))) {
    if (args[0] in printed) {
      const ended = await promisify(execFile)(process.execPath, [CLI, ...args]).catch((it) => it);
      assert.match(ended.stdout, printed[args[0]]);
    } else {
      const { url, stop } = await serve([...args, "--port", "0"]);
      t.after(stop);
      assert.match(url, /\?broker=/);
    }
  }
});
