// A release's wasm comes in two parts (tools/split/). This adds the rest to the first.
"use strict";

Object.assign(window, { restOfWasm });

/**
 * Call it before the first part is loaded.
 * @param {string | undefined} address none, if the wasm is whole
 */
function restOfWasm(address) {
  /** @type {WebAssembly.Exports} */
  let primary;

  // The first part imports one for each function that it lacks, named by its place in a table.
  // Wasm cannot wait, so one that is called before the rest has come holds the page until it has.
  /** @type {(_: object, place: string) => Function} */
  const standIn =
    (_, place) =>
    (/** @type {unknown[]} */ ...values) => {
      new WebAssembly.Instance(new WebAssembly.Module(fetchBytesAtOnce(String(address))), {
        primary,
      });
      const tables = Object.values(primary).filter((it) => it instanceof WebAssembly.Table);
      return tables.at(-1)?.get(Number(place))(...values);
    };
  Object.assign(window, { standIns: new Proxy({}, { get: standIn }) });

  return {
    /** @param {Promise<WebAssembly.Exports>} first */
    async addTo(first) {
      const [bytes] = await Promise.all([
        address && fetchBytes(address),
        first.then((exports) => (primary = exports)),
      ]);
      if (bytes) await WebAssembly.instantiate(bytes, { primary });
    },
  };
}

/** @param {string} address */
async function fetchBytes(address) {
  const response = await fetch(address);
  if (!response.ok) throw new Error(`${address}: ${response.status}`);
  return response.arrayBuffer();
}

/** @param {string} address */
function fetchBytesAtOnce(address) {
  const request = new XMLHttpRequest();
  request.open("GET", address, false);
  // Such a request can only give text. This encoding keeps each byte in a character's low half.
  request.overrideMimeType("text/plain; charset=x-user-defined");
  request.send();
  return Uint8Array.from(request.responseText, (character) => character.charCodeAt(0));
}
