// The page's side of the worker that runs gboh. It starts from a snapshot where it can, and else the plain way.

import { part, unpacked } from "./parts.js";
import * as snapshot from "./snapshot.js";

const HEAD_START_MS = 6000; // for the fast start, before the plain one runs beside it
const QUIET_MS = 2000; // without a request, before a snapshot is made

/**
 * @typedef {(used: number, most: number) => void} Progress
 * @typedef {{snapshot?: ArrayBuffer, makesSnapshot?: boolean}} Order
 */

// They are held for as long as the page lives, so that a worker which is started again is of the same release.
const script = part("worker").then(async (packed) => URL.createObjectURL(new Blob([await unpacked(packed).arrayBuffer()], { type: "text/javascript" })));
export const parts = Promise.all([part("wasm"), part("python"), script]);

/** @param {number} ms @returns {Promise<undefined>} */
const pause = (ms) => new Promise((later) => setTimeout(later, ms));

/** One worker, which takes one message at a time. */
class Engine {
  /** @type {Worker | undefined} */
  #worker;
  /** @type {(error: unknown) => void} */
  #reject = () => {};
  #isEnded = false;

  /** The worker reads its script while the rest is on its way. @param {Order | Promise<Order>} order */
  async start(order) {
    const address = await script;
    if (this.#isEnded) throw new Error("It is no longer needed.");
    this.#worker = new Worker(address);
    return this.send(parts.then(async ([wasm, python]) => ({ wasm, python, ...(await order) })));
  }

  /** @param {string | Promise<Order>} message @param {Progress} [progress] @returns {Promise<any>} The reply. */
  send(message, progress) {
    const worker = /** @type {Worker} */ (this.#worker);
    return new Promise((resolve, reject) => {
      this.#reject = reject;
      worker.onerror = (error) => reject(new Error(error.message));
      worker.onmessage = ({ data }) => {
        if (data.progress) progress?.(data.progress[0], data.progress[1]);
        else if (data.error) reject(new Error(data.error));
        else resolve(data);
      };
      if (typeof message === "string") worker.postMessage(message);
      else message.then((order) => worker.postMessage(order, order.snapshot ? [order.snapshot] : [])).catch(reject);
    });
  }

  end() {
    this.#isEnded = true;
    this.#worker?.terminate();
    this.#reject(new DOMException("Cancelled", "AbortError"));
  }
}

/** @type {{engine: Engine, isFast: boolean} | null} */
let running = null;
let trustsSnapshot = true;
let lastAnswered = 0; // in milliseconds, or Infinity while a request is under way

/** A plain start joins in once the fast one has failed or had its time, and the first to be ready is taken. */
async function start() {
  running = null;
  const [first, spare] = [new Engine(), new Engine()];
  const memory = Promise.race([trustsSnapshot ? snapshot.read().catch(() => undefined) : undefined, pause(HEAD_START_MS)]);
  const firstStart = first.start(memory.then((found) => ({ snapshot: found }))).then(() => first);
  const failed = new Promise((resolve) => firstStart.catch(resolve));
  if (!(await memory)) return (running = { engine: await firstStart, isFast: false });
  const spareStart = Promise.race([failed, pause(HEAD_START_MS)]).then(() => spare.start({})).then(() => spare);
  const engine = await Promise.race([firstStart.catch(() => spareStart), spareStart]);
  (engine === first ? spare : first).end();
  if (engine === spare) await snapshot.discard();
  return (running = { engine, isFast: engine === first });
}

export let started = start();
export const isReady = () => Boolean(running);

/** A search cannot be interrupted from outside, so its worker is ended and another is started. */
export function restart() {
  if (!running) return;
  running.engine.end();
  started = start();
}

/**
 * A request changes nothing by itself. So if an engine from a snapshot fails at one, a plain one is asked again.
 * @param {object} request @param {Progress} progress @returns {Promise<import("./app.js").Answer>}
 */
export async function ask(request, progress) {
  const { engine, isFast } = await started;
  lastAnswered = Infinity;
  try {
    return JSON.parse((await engine.send(JSON.stringify(request), progress)).answer);
  } catch (error) {
    if (!isFast || (error instanceof DOMException && error.name === "AbortError")) throw error;
    trustsSnapshot = false;
    restart();
    const answer = await ask(request, progress);
    await snapshot.discard(); // Only now is it clear that the fault was the snapshot's.
    return answer;
  } finally {
    lastAnswered = Date.now();
  }
}

/** In a worker of its own. */
async function makeSnapshot() {
  const maker = new Engine();
  return (await maker.start({ makesSnapshot: true }).finally(() => maker.end())).snapshot;
}

async function playerPauses() {
  do await pause(QUIET_MS);
  while (!running || Date.now() - lastAnswered < QUIET_MS);
}

/** See that the next start is a fast one. */
export const prepareNextStart = () => started.then(playerPauses).then(() => snapshot.tend(makeSnapshot)).catch(() => {});
