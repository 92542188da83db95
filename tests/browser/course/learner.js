// A learner's hands: the mouse and the keyboard, on a page or in a frame.
import { expect } from "@playwright/test";
import { centre, drag, node, type } from "../helpers.js";

export class Learner {
  /** `view` is the page itself, or the frame that the playground is in. */
  constructor(page, view = page) {
    this.page = page;
    this.view = view;
    this.card = view.locator(".course");
    this.prompt = view.locator(".prompt");
    this.settings = view.locator(".inspect");
  }

  press(name) {
    return this.card.getByRole("button", { name, exact: true }).click();
  }

  type(field, text) {
    return type(field, text);
  }

  /** Types into the box that has just opened, without clicking it first. */
  async answer(text) {
    await expect(this.prompt.locator("input").first()).toBeFocused();
    for (const [place, part] of text.split("\t").entries()) {
      if (place > 0) await this.page.keyboard.press("Tab");
      await this.page.keyboard.type(part);
    }
  }

  async confirm(text) {
    if (text !== undefined) await this.answer(text);
    await this.page.keyboard.press("Enter");
    await expect(this.prompt).toBeHidden();
  }

  /** Nodes are named as in `queue room1`. */
  node(name) {
    return node(this.view, name, "");
  }

  select(name) {
    return this.node(name).locator(".name").click();
  }

  /** A place on the drawing that is as far as can be from all that is there. */
  async emptySpot() {
    const stage = this.view.locator(".stage");
    const spot = await stage.evaluate((stage) => {
      const frame = stage.getBoundingClientRect();
      const taken = stage.querySelectorAll(".node, .label, .palette, .view-buttons, .banner");
      const boxes = [...taken].map((part) => part.getBoundingClientRect());
      let best = { room: -1 };
      for (let x = 40; x < frame.width - 40; x += 10)
        for (let y = 30; y < frame.height - 30; y += 10) {
          const [left, top] = [frame.left + x, frame.top + y];
          const away = (box) =>
            Math.max(box.left - left, left - box.right, box.top - top, top - box.bottom);
          const room = Math.min(90, ...boxes.map(away));
          if (room >= best.room) best = { room, x, y };
        }
      return best;
    });
    const frame = await stage.boundingBox();
    return { x: frame.x + spot.x, y: frame.y + spot.y };
  }

  /** Without `to`, it lets go over empty space. */
  async connect(from, to) {
    const start = await centre(this.node(from).locator(".handle.out"));
    await drag(this.page, start, to ? await centre(this.node(to)) : await this.emptySpot());
  }

  async bind(from, to, key) {
    await this.connect(from, to);
    await this.confirm(key);
  }

  async addQueue(name) {
    await this.view.locator(".palette").getByRole("button", { name: "queue" }).click();
    const { x, y } = await this.emptySpot();
    await this.page.mouse.click(x, y);
    await this.confirm(name);
  }

  async openLabel(text) {
    const label = this.view.locator(".label").getByText(text, { exact: true });
    const { x, y } = await centre(label.last());
    await this.page.mouse.dblclick(x, y);
  }

  async rekey(from, to) {
    await this.openLabel(from);
    await this.confirm(to);
  }

  /** Clicks the line that runs between two nodes, and deletes it. */
  async disconnect(from, to) {
    const [start, end] = [
      await this.node(from).elementHandle(),
      await this.node(to).elementHandle(),
    ];
    const spot = await this.view.locator(".stage").evaluate(
      (stage, ends) => {
        const at = (path, share) =>
          path.getPointAtLength(path.getTotalLength() * share).matrixTransform(path.getScreenCTM());
        const away = ({ x, y }, node) => {
          const box = node.getBoundingClientRect();
          return Math.max(0, box.left - x, x - box.right, box.top - y, y - box.bottom);
        };
        const miss = (path) => away(at(path, 1), ends[0]) + away(at(path, 0), ends[1]);
        const paths = [...stage.querySelectorAll(".wire > path:first-child")];
        const { x, y } = at(paths.sort((a, b) => miss(a) - miss(b))[0], 0.6);
        const frame = stage.getBoundingClientRect();
        return { x: x - frame.left, y: y - frame.top };
      },
      [start, end],
    );
    const frame = await this.view.locator(".stage").boundingBox();
    await this.page.mouse.click(frame.x + spot.x, frame.y + spot.y);
    await this.view
      .locator(".panel")
      .getByRole("button", { name: /^(Delete|Disconnect)$/ })
      .click();
  }

  unfold(title) {
    return this.settings.locator("summary", { hasText: title }).click();
  }

  field(label) {
    return this.settings.getByLabel(label, { exact: true });
  }

  async retype(exchange, type) {
    await this.select(exchange);
    await this.field("Type").selectOption(type);
  }

  async openMessage(producer) {
    await this.select(producer);
    await this.settings.locator(".entry").first().click();
  }
}
