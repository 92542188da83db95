// Every case recorded from RabbitMQ, through the wasm that the page ships.
import { expect, test } from "@playwright/test";
import { caseFiles, casesIn } from "../recorded.js";

const isObject = (value) => typeof value === "object" && value !== null && !Array.isArray(value);

/** The result without the keys that the expectation lacks. Arguments and headers stay whole. */
function comparable(result, expected) {
  if (Array.isArray(result) && Array.isArray(expected)) {
    return result.map((item, index) => comparable(item, expected[index]));
  }
  if (!isObject(result) || !isObject(expected)) return result;
  const whole = (key) => key === "arguments" || key === "headers";
  return Object.fromEntries(
    Object.keys(expected).map((key) => [
      key,
      whole(key) ? result[key] : comparable(result[key], expected[key]),
    ]),
  );
}

test("the wasm does what RabbitMQ did", async ({ page }) => {
  test.slow();
  await page.goto("./#example/fanout");
  await page.waitForFunction(() => window.playground);
  expect(caseFiles).toContain("topic.jsonl");

  for (const file of caseFiles) {
    const cases = casesIn(file);
    const inputs = cases.map(({ steps, default_queue_type }) => ({
      vhost: { amqp_playground: 2, default_queue_type },
      steps: steps.map((step) => ({ ...step, expect: undefined })),
    }));
    // As JSON text both ways, which is much quicker than Playwright's own encoding.
    const outputs = await page.evaluate((json) => {
      const play = ({ vhost, steps }) => {
        const broker = vhost.default_queue_type
          ? playground.Topology.parse(JSON.stringify(vhost)).broker()
          : new playground.Broker();
        return steps.map((step) => broker.apply(step));
      };
      return JSON.stringify(JSON.parse(json).map(play));
    }, JSON.stringify(inputs));

    JSON.parse(outputs).forEach((results, index) => {
      const expected = cases[index].steps.map((step) => step.expect);
      for (const outcome of expected) delete outcome.note;
      expect(comparable(results, expected), cases[index].name).toStrictEqual(expected);
    });
  }
});
