// The server's own movement and weapons, built to WebAssembly from the Go package games/botstrikes/predictor.

import { decodeSnapshot } from "./wire.js";

/** @import { Snapshot } from "./wire.js" */

/**
 * @typedef {(snapshot: Uint8Array, packets: Uint8Array[]) => Snapshot} Predictor plays commands on a snapshot. Its
 *   only event is then the last command's attack, if any.
 *
 * @typedef {object} Exports
 * @property {WebAssembly.Memory} memory
 * @property {() => void} _initialize
 * @property {(size: number) => number} buffer
 * @property {() => number} open
 * @property {(snapshotBytes: number, packetBytes: number) => number} predict
 */

const [SUCCESS, BAD_FILE] = [0, 8];

/**
 * The little of WASI that Go's runtime needs: a clock, and no arguments, environment or files.
 * @param {() => ArrayBuffer} memory
 * @returns {WebAssembly.ModuleImports}
 */
function system(memory) {
  /** @type {(...addresses: number[]) => number} */
  const none = (...addresses) => {
    for (const address of addresses) new DataView(memory()).setUint32(address, 0);
    return SUCCESS;
  };
  /** @type {Record<string | symbol, (...args: number[]) => number>} */
  const calls = {
    args_sizes_get: none,
    environ_sizes_get: none,
    sched_yield: none,
    poll_oneoff: (_subscriptions, _events, _count, happened) => none(happened),
    clock_time_get(_clock, _precision, address) {
      new DataView(memory()).setBigUint64(address, BigInt(Math.ceil(performance.now() * 1e6)), true);
      return SUCCESS;
    },
    random_get(address, size) {
      crypto.getRandomValues(new Uint8Array(memory(), address, size));
      return SUCCESS;
    },
  };
  return new Proxy({}, { get: (_, name) => calls[name] ?? (() => BAD_FILE) });
}

/** @type {(url: string | URL) => Promise<Response>} */
async function get(url) {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`${url} gives status ${response.status}`);
  return response;
}

/** @type {(mapUrl: string) => Promise<Predictor>} */
export async function loadPredictor(mapUrl) {
  const [packed, map] = await Promise.all([get(new URL("predictor.wasm.gz", import.meta.url)), get(mapUrl)]);
  const code = await new Response(packed.body?.pipeThrough(new DecompressionStream("gzip"))).arrayBuffer();
  const { instance } = await WebAssembly.instantiate(code, { wasi_snapshot_preview1: system(() => go.memory.buffer) });
  /** @type {Exports} */
  const go = /** @type {any} */ (instance.exports);
  go._initialize();

  /** @type {(parts: Uint8Array[]) => number} */
  const fill = (parts) => {
    const start = go.buffer(parts.reduce((size, part) => size + part.length, 0));
    let address = start;
    for (const part of parts) {
      new Uint8Array(go.memory.buffer).set(part, address);
      address += part.length;
    }
    return start;
  };
  fill([new Uint8Array(await map.arrayBuffer())]);
  if (!go.open()) throw new Error("the module cannot read the map");

  return (snapshot, packets) => {
    if (packets.length === 0) return { ...decodeSnapshot(snapshot), events: [] };
    const start = fill([snapshot, ...packets]);
    const size = go.predict(snapshot.length, packets[0].length);
    return decodeSnapshot(size > 0 ? new Uint8Array(go.memory.buffer, start, size) : snapshot);
  };
}
