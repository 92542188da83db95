// Shows a first visit its real first screen while the wasm is on its way, and hands what the
// visitor did there to the program. A release build puts that screen's markup in the page.
"use strict";

document.addEventListener("readystatechange", showFirstPicture, { once: true });

function showFirstPicture() {
  if (!document.getElementById("first-wide") || !opensOnFirstExample()) return;
  const picture = Object.assign(document.createElement("div"), { id: "first-picture" });
  document.body.prepend(picture);
  draw(picture);

  /** @type {string | undefined} the markup of the control that was last used */
  let used;
  picture.addEventListener("click", (event) => {
    const control = /** @type {Element} */ (event.target).closest("button, summary");
    if (!control) return;
    event.preventDefault();
    used = control.outerHTML;
  });
  const resized = () => fit(picture);
  window.addEventListener("resize", resized);
  window.addEventListener("playground-started", () => {
    window.removeEventListener("resize", resized);
    handOver(picture, used);
  });
}

function opensOnFirstExample() {
  if (location.search.includes("embed")) return false;
  if (location.hash) return location.hash === "#example/topic";
  if (history.state || document.querySelector('meta[name="amqp-playground-command"]')) return false;
  try {
    return !Object.keys(localStorage).some((key) => key.startsWith("amqp-playground.drawing"));
  } catch {
    return true; // Without storage, every visit is the first.
  }
}

/** @param {HTMLElement} picture */
function draw(picture) {
  /** @param {string} id */
  const show = (id) => {
    const template = /** @type {HTMLTemplateElement} */ (document.getElementById(id));
    picture.replaceChildren(template.content.cloneNode(true));
  };
  show("first-wide");
  if ((picture.querySelector(".stage")?.clientWidth ?? 0) < 560) show("first-narrow");
  fit(picture);
}

/**
 * As `Viewport::fit` will. tests/browser/boot.spec.js holds that the two agree.
 * @param {HTMLElement} picture
 */
function fit(picture) {
  const world = /** @type {HTMLElement} */ (picture.querySelector(".world"));
  const { clientWidth, clientHeight } = /** @type {HTMLElement} */ (world.parentElement);
  const [x, y, width, height] = String(world.dataset.bounds).split(" ").map(Number);
  const [before, above, after, below] =
    clientWidth < 560 ? [56, 8, 6, 8] : clientHeight < 400 ? [62, 12, 48, 8] : [16, 64, 16, 12];
  const room = { x: clientWidth - before - after, y: clientHeight - above - below };
  const zoom = Math.min(room.x / width, room.y / height, 1.15);
  const left = Math.round(before + room.x / 2 - x * zoom);
  const top = Math.round(above + room.y / 2 - y * zoom);
  world.parentElement?.style.setProperty("--least", `${11.05 / zoom}px`);
  world.style.transform = `translate(${left}px,${top}px) scale(${zoom})`;
}

/**
 * @param {HTMLElement} picture
 * @param {string | undefined} used
 */
function handOver(picture, used) {
  const focused = document.activeElement;
  const fields = [...picture.querySelectorAll("input")].map((field) => ({
    field,
    range: /** @type {const} */ ([field.selectionStart, field.selectionEnd]),
  }));
  const choices = [...picture.querySelectorAll("select")];
  picture.remove();
  const controls = [...document.querySelectorAll("#app :is(button, summary)")];
  const control = controls.find((control) => control.outerHTML === used);
  for (const [place, real] of document.querySelectorAll("select").entries()) {
    const choice = choices[place];
    if (!choice || choice.selectedOptions[0]?.defaultSelected) continue;
    real.selectedIndex = choice.selectedIndex;
    real.dispatchEvent(new Event("change", { bubbles: true }));
  }
  for (const { field, range } of fields) {
    const real = document.getElementById(field.id);
    if (!(real instanceof HTMLInputElement)) continue;
    if (field.value !== field.defaultValue) {
      real.value = field.value;
      real.dispatchEvent(new InputEvent("input", { bubbles: true }));
    }
    if (field === focused) {
      real.focus();
      real.setSelectionRange(...range);
    }
  }
  if (control instanceof HTMLElement) control.click();
}
