import { Worker } from "node:worker_threads";
import type { Delivery } from "./destination.ts";
import { deliveryOf, type Endpoint } from "./post.ts";
import { smaller } from "./smaller.ts";

const TIMEOUT_MS = 2000;
const WAITING = 0;

// Text, so that it survives any bundler.
const SENDER = `
const { url, headers, bodies, statuses, done } = require("node:worker_threads").workerData;
const { request } = require(/^https:/i.test(url) ? "node:https" : "node:http");
const post = (body, at) => new Promise((resolve, reject) =>
  request(url, { method: "POST", headers }, (reply) => resolve(Atomics.store(statuses, at, reply.resume().statusCode)))
    .on("error", reject).end(body));
Promise.allSettled(bodies.map(post)).then(() => {
  Atomics.store(done, 0, 1);
  Atomics.notify(done, 0);
});`;

/**
 * Sends from a thread while this one waits, because the event loop of an exiting process never turns again.
 * That covers a script that ends, `process.exit()` and an uncaught error alike, and the last is the run one most wants.
 */
export function postAtExit(endpoint: Endpoint, bodies: Uint8Array[]): Delivery {
  const deadline = performance.now() + TIMEOUT_MS;
  let failure: Delivery | undefined;
  for (let waiting = bodies; waiting.length > 0; ) {
    const statuses = postTogether(endpoint, waiting, deadline - performance.now());
    waiting = waiting.flatMap((body, at) => {
      const status = statuses[at];
      const delivery: Delivery = status > 0 ? deliveryOf(status) : { outcome: "unreachable", reason: "no answer" };
      const parts = status === 413 && performance.now() < deadline ? smaller(body) : [];
      if (delivery.outcome !== "delivered" && parts.length === 0) failure = delivery;
      return parts;
    });
  }
  return failure ?? { outcome: "delivered" };
}

/** The status of each, or 0 where none came in time. */
function postTogether(endpoint: Endpoint, bodies: Uint8Array[], timeoutMs: number): Int32Array {
  const [statuses, done] = [bodies.length, 1].map((length) => new Int32Array(new SharedArrayBuffer(4 * length)));
  // The host's preloaded modules must not run a second time.
  const env = { ...process.env, NODE_OPTIONS: "" };
  new Worker(SENDER, { eval: true, execArgv: [], env, workerData: { ...endpoint, bodies, statuses, done } }).unref();
  Atomics.wait(done, 0, WAITING, timeoutMs);
  return statuses;
}
