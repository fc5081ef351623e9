import { once } from "node:events";
import express from "express";
import { expect, onTestFinished, test, vi } from "vitest";
import { problemHandler } from "./problem.ts";
import { streamFile } from "./stream-reply.ts";

async function serve(handler) {
  const log = { error: vi.fn(), debug: vi.fn() };
  const server = express().get("/", handler).use(problemHandler(log)).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => server.close().closeAllConnections());
  const logged = () => vi.waitUntil(() => log.error.mock.calls.length + log.debug.mock.calls.length, 60_000);
  return { url: `http://127.0.0.1:${server.address().port}/`, log, logged };
}

async function* endless() {
  for (;;) yield "row\n".repeat(10_000);
}

test.each(["before", "during"])("a client that goes %s a download is no error", async (when) => {
  const client = new AbortController();
  const { url, log, logged } = await serve(async (_req, res) => {
    if (when === "before") await Promise.all([once(res, "close"), client.abort()]);
    await streamFile(res, "rows.csv", endless());
  });
  await fetch(url, { signal: client.signal }).then(
    () => client.abort(),
    () => {},
  );
  await logged();
  expect(log.error).not.toHaveBeenCalled();
});

test("a fault of ours during a download is logged, and the client sees that the file is not whole", async () => {
  async function* failing() {
    yield "row\n";
    throw new Error("The store is down.");
  }
  const { url, log, logged } = await serve((_req, res) => streamFile(res, "rows.csv", failing()));
  await expect(fetch(url).then((response) => response.text())).rejects.toThrow();
  await logged();
  expect(log.error.mock.calls).toMatchObject([[{ err: { message: "The store is down." } }, "A request failed."]]);
});
