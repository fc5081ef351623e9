import { afterEach, expect, test, vi } from "vitest";
import { isoTime, localTime, timeRange } from "./moment.ts";

const now = Date.parse("2026-05-20T12:00:00Z");
const nanos = (iso) => BigInt(Date.parse(iso)) * 1_000_000n;
const range = (since, until, zone?) =>
  Object.values(timeRange({ since, until }, now, zone)).map((at) => isoTime(`${at}`));

afterEach(() => vi.unstubAllEnvs());

test.each([
  ["now", "2026-05-20T12:00:00Z"],
  ["2h", "2026-05-20T10:00:00Z"],
  ["1.5 days ago", "2026-05-19T00:00:00Z"],
  ["2026-05-01", "2026-05-01T00:00:00Z"],
  ["2026-05-01 14:30", "2026-05-01T14:30:00Z"],
  ["2026-05-01\u00a014:30 UTC\n", "2026-05-01T14:30:00Z"],
  ["2026-05-01T14:30:05.25+02:00", "2026-05-01T12:30:05.250Z"],
])("%j is %s at either end", (typed, iso) => {
  expect(timeRange({ since: typed }, now).since).toBe(nanos(iso));
  expect(timeRange({ until: typed }, now).until).toBe(nanos(iso));
});

test.each(["01/02/2026", "2026-02-30", "2026-13-01", "soon", "", "5"])("%j is refused, with examples", (since) => {
  expect(() => timeRange({ since }, now)).toThrow(/not a time.*2h/);
});

test.each([
  ["2026-05-01", "2026-05-01", "2026-05-02T00:00:00.000Z"],
  ["2026-05-01", "2026-05-02", "2026-05-02T00:00:00.000Z"],
  ["2026-05-01 14:30", "2026-05-01", "2026-05-02T00:00:00.000Z"],
  ["2026-05-01 14:30", "2026-05-01 14:30", "2026-05-01T14:31:00.000Z"],
  ["2026-05-01T14:30:05Z", "2026-05-01T14:30:05Z", "2026-05-01T14:30:06.000Z"],
])("from %s until %s ends at %s", (since, until, end) => {
  expect(range(since, until)[1]).toBe(end);
});

test("a range that runs backwards is refused", () => {
  expect(() => range("2026-05-02", "2026-05-01")).toThrow(/later than/);
  expect(() => range("1h", "2h")).toThrow(/later than/);
});

test("a local day is whole when the clocks change", () => {
  vi.stubEnv("TZ", "Europe/Berlin");
  expect(range("2026-10-25", "2026-10-25", "local")).toEqual(["2026-10-24T22:00:00.000Z", "2026-10-25T23:00:00.000Z"]);
});

test.each([
  ["UTC", "2026-10-25 00:30:05 UTC"],
  ["Europe/Berlin", "2026-10-25 02:30:05 +02:00"],
  ["America/St_Johns", "2026-10-24 22:00:05 -02:30"],
  ["Asia/Kathmandu", "2026-10-25 06:15:05 +05:45"],
])("a time printed in %s is %s, and means the same to a reader anywhere", (zone, printed) => {
  const at = nanos("2026-10-25T00:30:05Z");
  vi.stubEnv("TZ", zone);
  expect(localTime(`${at + 120n}`)).toBe(printed);
  const exact = localTime(`${at + 120n}`, "fraction");
  vi.stubEnv("TZ", "Pacific/Auckland");
  expect(timeRange({ since: printed, until: exact }, now, "local")).toEqual({ since: at, until: at + 120n });
});
