import { listed, plural } from "@headwater/model";
import type { StoreCheck } from "../audit/check-store.ts";
import { indented, type Line, type Story, section } from "../terminal/story.ts";
import { logStampLines } from "./time-stamps.ts";

export function auditCheckStory(check: StoreCheck): Story {
  const { intact, entries, keys, checkpoints, stamps, records, problems, notices } = check;
  const verdict: Line = intact
    ? { text: "The record is intact.", tone: "strong" }
    : { text: `The record is NOT intact: ${plural(problems.length, "problem")}.`, tone: "bad" };
  const facts = [
    `Checked ${plural(records.sealed, "sealed record")} in ${plural(records.traces, "trace")}, and a log of length ${entries}.`,
    ...(records.unsealed > 0 ? [`Not sealed yet, so that their removal would not show: ${records.unsealed}.`] : []),
    ...(records.erased > 0 ? [`Erased through Headwater, wholly or in part: ${records.erased}.`] : []),
  ];
  const history: Line =
    checkpoints.length > 0
      ? {
          text: `The log was held against your ${checkpoints.length > 1 ? "checkpoints" : "checkpoint"} of ${listed(checkpoints)}. What was sealed later rests on the server's key alone.`,
        }
      : {
          text: "With no --checkpoint, this cannot tell whether the log's end was cut off, or whoever holds the key rewrote it.",
          tone: "doubt",
        };
  return [
    [verdict, ...facts.map((text) => ({ text })), history],
    section(
      "Problems",
      problems.map(({ message }) => indented(message)),
    ),
    section("Time stamps", logStampLines(stamps)),
    section(
      "Notices",
      notices.map((notice) => indented(notice, "doubt")),
    ),
    section(
      "Signed by",
      keys.map((key) => indented(key, "command")),
    ),
  ];
}
