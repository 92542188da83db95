// Starts the page. A classic script in the head, so that the theme is set before the first paint.
"use strict";

/**
 * What the page uses of the wasm module.
 * @typedef {object} Engine
 * @property {(options: { module_or_path: string }) => Promise<WebAssembly.Exports>} default
 * @property {(broker: unknown, topology: unknown) => Promise<void>} startPage
 * @property {unknown} Broker
 * @property {unknown} Topology
 */

applyTheme();
Object.assign(window, { gatherFiles });
if (window !== window.top) document.addEventListener("click", submitInFrame);
document.addEventListener("DOMContentLoaded", () => start().catch(showLoadFailure));

function applyTheme() {
  try {
    const theme = localStorage.getItem("amqp-playground.theme");
    if (theme === "light" || theme === "dark") document.documentElement.dataset.theme = theme;
  } catch {
    // Storage is blocked, so the system's theme applies.
  }
}

/**
 * A sandbox without `allow-forms` swallows every submit event, though no form here goes anywhere.
 * Enter in a field comes as a click on its form's button.
 * @param {MouseEvent} event
 */
function submitInFrame(event) {
  const button = /** @type {Element} */ (event.target).closest("[type=submit]");
  const form = button?.closest("form");
  if (!form || event.defaultPrevented) return;
  event.preventDefault();
  if (form.noValidate || form.reportValidity())
    form.dispatchEvent(new SubmitEvent("submit", { bubbles: true, cancelable: true }));
}

async function start() {
  /** @param {string} id */
  const link = (id) => /** @type {HTMLLinkElement} */ (document.getElementById(id));
  /** @type {Engine} */
  const engine = await import(link("engine-js").href);
  const { rest } = await loadWasm(engine, link("engine-wasm"));

  // The `amqp-playground` command adds this tag, with the address of its FILE if it has one.
  const command = document.querySelector('meta[name="amqp-playground-command"]');
  const file = await fetchOnce(command?.getAttribute("content"));
  await engine.startPage(engine.Broker, engine.Topology);
  if (file) Reflect.get(window, "playground").open(file);
  window.dispatchEvent(new Event("playground-started"));
  await rest;
  window.dispatchEvent(new Event("playground-loaded"));
}

/**
 * Returns once the page can start, with the download that is still under way, if there is one.
 * @param {Engine} engine
 * @param {HTMLLinkElement} link
 * @returns {Promise<{ rest?: Promise<void> }>}
 */
async function loadWasm(engine, { href, dataset }) {
  const addRest = dataset.rest && Reflect.get(window, "restOfWasm")(dataset.rest, showLoadFailure);
  const first = engine.default({ module_or_path: href });
  if (addRest && startsOnFirstPart()) {
    // The first part has the line to itself. If the rest fails, the page asks again when it needs it.
    await first;
    return { rest: addRest(first).catch(console.warn) };
  }
  await (addRest ? addRest(first) : first);
  return {};
}

/** Only the first screen is rehearsed. And a call that cannot wait would bypass the offline copy. */
function startsOnFirstPart() {
  try {
    return document.getElementById("first-picture") && !navigator.serviceWorker?.controller;
  } catch {
    return false; // A sandboxed frame may not ask.
  }
}

/**
 * The text at an address, unless this tab has had it already: a reload must keep the user's edits.
 * @param {string | null | undefined} address
 */
async function fetchOnce(address) {
  if (!address || location.hash) return undefined;
  try {
    if (sessionStorage.getItem("amqp-playground.opened") === address) return undefined;
    sessionStorage.setItem("amqp-playground.opened", address);
  } catch {
    // Without storage there are no edits to keep.
  }
  return (await fetch(address)).text();
}

/**
 * For the wasm: reads several files or a folder. It reads a single file by itself.
 * @param {DataTransfer | FileList} source
 * @param {number} mostBytes
 */
function gatherFiles(source, mostBytes) {
  // A drop's items are gone once its event has ended.
  const items = "items" in source && [...source.items].filter(({ kind }) => kind === "file");
  const chosen = items
    ? items.map((item) => item.webkitGetAsEntry() ?? item.getAsFile())
    : [.../** @type {FileList} */ (source)];
  const isFolder = chosen.some((it) =>
    it instanceof File ? it.webkitRelativePath : it?.isDirectory,
  );
  if (chosen.length < 2 && !isFolder) return undefined;
  const module = new URL("tools/gather.js", location.href).href;
  return import(module).then(({ gather }) => gather(chosen, mostBytes));
}

/** @param {unknown} error */
function showLoadFailure(error) {
  console.error(error);
  const template = /** @type {HTMLTemplateElement} */ (document.getElementById("load-failure"));
  const screen = document.importNode(template.content, true);
  screen.querySelector("pre")?.append(String(error));
  screen.querySelector("button")?.addEventListener("click", () => location.reload());
  document.getElementById("first-picture")?.remove();
  document.getElementById("app")?.replaceChildren(screen);
}
