// A release's wasm comes in two parts (tools/split/). This adds the rest to the first.
"use strict";

Object.assign(window, { restOfWasm });

/**
 * Call it before the first part is loaded. Returns what fetches the rest and adds it.
 * @param {string} address
 * @param {(error: unknown) => void} giveUp for when the rest is needed and cannot be had
 */
function restOfWasm(address, giveUp) {
  /** @type {WebAssembly.Exports} */
  let primary;

  // Wasm cannot wait, so a call into the rest before it has come holds the page until it has.
  function addAtOnce() {
    try {
      new WebAssembly.Instance(new WebAssembly.Module(fetchBytesAtOnce(address)), { primary });
    } catch (error) {
      giveUp(error);
      throw error;
    }
  }

  // The first part imports one for each function that it lacks, named by its place in the last table.
  /** @type {(_: object, place: string) => (...values: unknown[]) => unknown} */
  const standIn =
    (_, place) =>
    (...values) => {
      addAtOnce();
      const table = Object.values(primary).findLast((it) => it instanceof WebAssembly.Table);
      return table?.get(Number(place))(...values);
    };
  Object.assign(window, { standIns: new Proxy({}, { get: standIn }) });

  /** @param {Promise<WebAssembly.Exports>} first */
  return async (first) => {
    const [bytes] = await Promise.all([fetchBytes(address), first.then((it) => (primary = it))]);
    await WebAssembly.instantiate(bytes, { primary });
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
  if (request.status !== 200) throw new Error(`${address}: ${request.status}`);
  return Uint8Array.from(request.responseText, (character) => character.charCodeAt(0));
}
