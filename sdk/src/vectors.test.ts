import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { headwater } from "./index.ts";
import { normalise, play } from "./testing/play.ts";
import { startReceiver } from "./testing/receiver.ts";
import { fromToken, toToken } from "./token.ts";

const folder = new URL("../vectors/", import.meta.url);
const read = (file) => JSON.parse(readFileSync(new URL(file, folder), "utf8"));
const scripts = readdirSync(folder).filter(
  (file) => file.endsWith(".json") && !["tokens.json", "capture.json"].includes(file),
);

describe.each(scripts)("%s", (file) => {
  const vectors = read(file);
  test.each(vectors.cases)("$name", async (vector) => {
    const warn = vi.spyOn(console, "warn").mockImplementation(() => {});
    onTestFinished(() => warn.mockRestore());
    const receiver = await startReceiver();
    const clock = () => Date.parse("2026-01-05T09:00:00Z");
    const hw = headwater({ service: "vectors", url: receiver.url, clock, ...vector.options });
    play(hw, vector.calls);
    await hw.shutdown();
    if (process.env.UPDATE_VECTORS) {
      vector.spans = normalise(receiver);
      writeFileSync(new URL(file, folder), `${JSON.stringify(vectors, null, 2)}\n`);
    }
    expect(normalise(receiver)).toEqual(vector.spans);
    expect(warn).toHaveBeenCalledTimes(vector.warnings ?? 0);
  });
});

const { sound, unsound } = read("tokens.json");

test.each(sound)("the token of run '$runId' is written and read", ({ token, traceId, spanId, runId, intent, plan }) => {
  expect(toToken({ span: { traceId, spanId }, runId, versions: { intent, plan } })).toBe(token);
  expect(fromToken(token)).toMatchObject({
    span: { traceId, spanId },
    runId: runId || undefined,
    versions: { intent: Math.min(intent, 255), plan: Math.min(plan, 255) },
  });
});

test.each(sound)(
  "for run '$runId', 0.1.0's token is read, and none whose end is cut off",
  ({ token, withoutChecksum }) => {
    expect(toToken(fromToken(withoutChecksum))).toBe(token);
    expect([...token].flatMap((_, length) => fromToken(token.slice(0, length)) ?? [])).toEqual([]);
  },
);

test.each(unsound)("a token is refused: $why", ({ token }) => {
  expect(fromToken(token)).toBeUndefined();
});
