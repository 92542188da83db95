// `node tools/fuzz-seeds.js` makes each fuzz target's first inputs, and a dictionary of the words in
// them, from the project's own examples, lessons and recorded cases.

import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { deflateSync } from "node:zlib";

const CORPUS = "fuzz/corpus";
const FORMS = "src/interop/forms/tests/samples";
/** Larger inputs slow the search more than they help it. */
const LARGEST = 12_000;
const AWKWARD = ["-1", "0", "255", "65536", "4294967295", "9223372036854775807", "1e308", "null"];

/**
 * @param {string} folder
 * @param {string} ending
 */
function texts(folder, ending) {
  const names = readdirSync(folder).filter((name) => name.endsWith(ending));
  return names.map((name) => readFileSync(join(folder, name), "utf8"));
}

/** @param {string} text */
const compact = (text) => JSON.stringify(JSON.parse(text));

/** @type {Record<string, any>[][]} */
const cases = texts("tests/conformance", ".jsonl")
  .flatMap((text) => text.trim().split("\n").slice(0, 30))
  .map((line) => JSON.parse(line).steps);

/**
 * What a case declares, as a broker would export it.
 * @param {Record<string, any>[]} steps
 */
function definitionsOf(steps) {
  /** @param {string} ending */
  const declared = (ending) =>
    steps
      .filter(({ op }) => op.endsWith(ending))
      .map((step) => ({
        vhost: "/",
        durable: true,
        ...step,
        destination_type: ending === ".bind" ? step.op.split(".")[0] : undefined,
        op: undefined,
        expect: undefined,
      }));
  return JSON.stringify({
    exchanges: declared("exchange.declare"),
    queues: declared("queue.declare"),
    bindings: declared(".bind"),
    policies: declared("policy.set"),
  });
}

/**
 * A lesson as an exercise, and on the next line an answer to it.
 * @param {string} text
 */
function withAnswer(text) {
  const { drawing, steps, ...rest } = JSON.parse(text);
  const exercise = { ...rest, drawing, steps: steps?.slice(0, 4) };
  const attempts = [{}, { marked: ["lights"], tries: 1 }, { tries: 2, shown: true }, { drawing }];
  return [exercise, { ...exercise, answer: { name: "A student", steps: attempts } }]
    .map((exercise) => JSON.stringify({ amqp_playground: 2, exercise }))
    .join("\n");
}

const drawings = [
  ...texts("www/examples", ".json"),
  ...texts("src/document/saved/samples", ".json"),
].map(compact);
const seeds = {
  steps: cases.map((steps) =>
    steps.map((step) => JSON.stringify({ ...step, expect: undefined })).join("\n"),
  ),
  definitions: [...texts("tests/node", "definitions.json"), ...cases.map(definitionsOf)],
  drawing: drawings,
  exercise: [
    ...texts("www/lessons", ".json"),
    ...texts("src/lesson/tests", "every-field.json"),
  ].map(compact),
  yaml: texts(FORMS, ".yaml"),
  terraform: texts(FORMS, ".tf"),
  script: texts(FORMS, ".sh"),
  pasted: texts(FORMS, ""),
  message: texts("src/interop/message/samples", ""),
  answers: texts("www/lessons", ".json").map(withAnswer),
  link: drawings.flatMap((text) => [
    `https://example.org/#v1.${deflateSync(text).toString("base64url")}`,
    deflateSync(text),
    deflateSync(text, { level: 0 }),
  ]),
};

const everything = [...seeds.steps, ...seeds.definitions, ...drawings, ...seeds.exercise].join();
// The readers' own source has the words that they look for.
const readers = ["script", "terraform", "yaml"].flatMap((it) =>
  texts(`src/interop/forms/${it}`, ".rs"),
);
const words = new Set([
  ...AWKWARD,
  ...(everything.match(/"[a-z$#*_.-]{1,28}":?/g) ?? []),
  ...(readers.join().match(/(?<=")[\w-]{2,28}(?=")/g) ?? []),
]);

for (const [target, inputs] of Object.entries(seeds)) {
  mkdirSync(join(CORPUS, target), { recursive: true });
  for (const [index, input] of inputs.entries()) {
    if (input.length <= LARGEST) writeFileSync(join(CORPUS, target, `seed-${index}`), input);
  }
}
writeFileSync(join(CORPUS, "words.dict"), [...words].map((w) => JSON.stringify(w)).join("\n"));
