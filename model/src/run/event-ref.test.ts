import { expect, test } from "vitest";
import { eventRefText, runAndEvent } from "./event-ref.ts";

const traceId = "4bf92f3577b34da6a3ce929d0e0e4736";

test.each(["00f067aa0ba902b7", "00f067aa0ba902b7.call@1", "log-1700000000-2"])("the event %s is read back", (event) => {
  const text = eventRefText({ run: { id: "kim@example.com", traceId }, event });
  expect(runAndEvent(text, undefined)).toEqual({ run: traceId, event });
});

test.each([
  ["kim@example.com", undefined],
  ["deploy@00f067aa0ba902b7", undefined],
  [`${traceId}@2.json`, undefined],
  [`${traceId}@2`, "3"],
])("%s, with the event %s, is only a run's name", (run, event) => {
  expect(runAndEvent(run, event)).toEqual({ run, event });
});
