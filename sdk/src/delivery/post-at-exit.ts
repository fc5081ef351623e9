import { Worker } from "node:worker_threads";
import type { Delivery } from "./destination.ts";
import { deliveryOf, type Endpoint } from "./post.ts";

const TIMEOUT_MS = 2000;
const WAITING = 0;
const NO_ANSWER = -1;

// Text, so that it survives any bundler.
const SENDER = `
const { url, headers, bodies, status } = require("node:worker_threads").workerData;
const { request } = require(/^https:/i.test(url) ? "node:https" : "node:http");
const post = (body) => new Promise((resolve, reject) =>
  request(url, { method: "POST", headers }, (reply) => resolve(reply.resume().statusCode))
    .on("error", reject).end(body));
Promise.all(bodies.map(post)).then((statuses) => Math.max(...statuses), () => ${NO_ANSWER}).then((worst) => {
  Atomics.store(status, 0, worst);
  Atomics.notify(status, 0);
});`;

/**
 * Sends from a thread while this one waits, because the event loop of an exiting process never turns again.
 * That covers a script that ends, `process.exit()` and an uncaught error alike, and the last is the run one most wants.
 */
export function postAtExit(endpoint: Endpoint, bodies: Uint8Array[]): Delivery {
  const status = new Int32Array(new SharedArrayBuffer(4));
  // The host's preloaded modules must not run a second time.
  const env = { ...process.env, NODE_OPTIONS: "" };
  new Worker(SENDER, { eval: true, execArgv: [], env, workerData: { ...endpoint, bodies, status } }).unref();
  Atomics.wait(status, 0, WAITING, TIMEOUT_MS);
  return status[0] > 0 ? deliveryOf(status[0]) : { outcome: "unreachable", reason: "no answer" };
}
