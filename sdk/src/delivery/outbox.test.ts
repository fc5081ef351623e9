import { afterEach, expect, test, vi } from "vitest";
import { startRecording } from "../testing/receiver.ts";

const warn = vi.spyOn(console, "warn").mockImplementation(() => {});
afterEach(() => warn.mockClear());

test("spans arrive with no flush, even if the server is busy at first", async () => {
  const { hw, spans, requests } = await startRecording([503]);
  hw.run("job", () => {});
  await expect.poll(spans, { timeout: 30_000 }).toHaveLength(1);
  expect(requests).toHaveLength(2);
  expect(warn).not.toHaveBeenCalled();
});

test("a refused span is reported, and costs no other", async () => {
  const { hw, spans } = await startRecording((body) => (body.includes("refused") ? 400 : 200));
  for (const name of ["first", "refused", "second", "third"]) hw.tool(name, () => {})();
  expect(await hw.flush()).toBe(false);
  expect(await hw.flush()).toBe(true);
  expect(spans().map(({ attributes }) => attributes["headwater.name"])).toEqual(["first", "second", "third"]);
  expect(warn.mock.calls.join()).toContain("HTTP 400");
});

test("a batch that is too large is split, and a span that is too large is cut", async () => {
  const { hw, spans, span } = await startRecording((body) => (body.length > 50_000 ? 413 : 200));
  for (let n = 0; n < 200; n++) hw.tool("echo", () => n)();
  hw.tool("read", (text) => text)("x".repeat(300_000));
  expect(await hw.flush()).toBe(true);
  expect(spans()).toHaveLength(201);
  expect(span("read").attributes["headwater.cut"]).toContain("gen_ai.tool.call.result");
});

test("what refuses every request costs no span", async () => {
  let status = 400;
  const { hw, spans } = await startRecording(() => status);
  hw.run("job", () => {});
  expect(await hw.flush()).toBe(false);
  status = 200;
  expect(await hw.flush()).toBe(true);
  expect(spans()).toHaveLength(1);
});

test("a burst of ten thousand steps arrives whole", async () => {
  const { hw, spans } = await startRecording();
  const echo = hw.tool("echo", (n) => n);
  for (let n = 0; n < 10_000; n++) echo(n);
  await expect.poll(() => hw.flush(), { timeout: 50_000 }).toBe(true);
  expect(spans()).toHaveLength(10_000);
});

test("a full queue drops older spans with one warning, and keeps the end of the run", async () => {
  const { hw, spans } = await startRecording();
  const text = "x".repeat(4e6);
  const read = hw.tool("read", () => text);
  hw.run("job", () => Array.from({ length: 30 }, () => read().length));
  await expect.poll(() => hw.flush(), { timeout: 50_000 }).toBe(true);
  expect(spans().filter(({ name }) => name === "execute_tool read")).toHaveLength(16);
  expect(spans()[0].attributes["headwater.run.status"]).toBe("completed");
  expect(warn.mock.calls.join().match(/being dropped/g)).toHaveLength(1);
});
