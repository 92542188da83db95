// Has the site kept for offline use, and tells a tab that stays open of a new release.
"use strict";

const HOUR_MS = 3_600_000;

window.addEventListener("playground-loaded", () => {
  // The command serves its own copy of the site.
  if (document.querySelector('meta[name="amqp-playground-command"]')) return;
  // It fails over plain HTTP, in a private window or in a sandboxed frame. The page still works.
  keepForOffline().catch(() => {});
});

async function keepForOffline() {
  const workers = navigator.serviceWorker;
  const own = document
    .querySelector('meta[name="amqp-playground-release"]')
    ?.getAttribute("content");
  workers.addEventListener("message", ({ data: newest }) => newest !== own && offerReload());
  workers.startMessages();
  const registration = await workers.register("service-worker.js");
  // A tab that was reloaded past the cache is not yet known to the worker.
  registration.active?.postMessage(own);
  // Without a network it fails, and the next look tries again.
  const look = () => document.hidden || registration.update().catch(() => {});
  document.addEventListener("visibilitychange", look);
  window.addEventListener("online", look);
  setInterval(look, HOUR_MS);
}

function offerReload() {
  document.querySelector(".new-release")?.remove();
  const template = /** @type {HTMLTemplateElement} */ (document.getElementById("new-release"));
  const offer = /** @type {Element} */ (document.importNode(template.content, true).children[0]);
  const [reload, later] = offer.querySelectorAll("button");
  reload.addEventListener("click", () => location.reload());
  later.addEventListener("click", () => offer.remove());
  document.body.append(offer);
}
