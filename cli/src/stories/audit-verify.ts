import { oneLine, plural } from "@headwater/model";
import type { Verification } from "../audit/verify-bundle.ts";
import { indented, type Line, type Story, section } from "../terminal/story.ts";
import { bundleStampLines } from "./time-stamps.ts";

const MOST_SHOWN = 20;
const LIMIT =
  "This shows what the key's holder sealed. It does not show that the agent told the truth, or that no trace or late record was left out.";

export function auditVerifyStory(result: Verification): Story {
  const { verified, bundle, pinnedKey, report, times, problems, notices } = result;
  if (!verified || !bundle || !times) {
    const lines = problems
      .slice(0, MOST_SHOWN)
      .map(({ at, message }) => indented(at ? `${oneLine(at, 200)}: ${message}` : message));
    const rest = problems.length > MOST_SHOWN ? [indented("--json lists the rest.", "quiet")] : [];
    return [
      [{ text: `The bundle FAILED its check: ${plural(problems.length, "problem")}.`, tone: "bad" }, ...lines, ...rest],
    ];
  }
  const facts = [
    `Run ${oneLine(bundle.run, 200)} of project ${oneLine(bundle.project, 80)}, exported at ${bundle.time}.`,
    `Checked ${plural(bundle.records, "record")} in ${plural(bundle.traces, "trace")} against their seals.`,
    ...(bundle.erased > 0 ? [`Erased, wholly or in part, by the signer's word: ${bundle.erased}.`] : []),
    report === "same"
      ? "The report was worked out again from the records, and is the same."
      : "The report is as it was signed, but was NOT confirmed from the records. See the notice.",
  ];
  const verdict: Line = pinnedKey
    ? { text: "The bundle is intact, and its key is pinned.", tone: "strong" }
    : { text: "The bundle is intact, but its key is NOT pinned.", tone: "doubt" };
  const warning =
    "Anyone could have made this file, with a key of their own. Get the project's key from a source that you trust, and give it with --key.";
  return [
    [verdict, ...facts.map((text) => ({ text }))],
    [{ text: pinnedKey ? LIMIT : warning, tone: "doubt" }],
    section("Time stamps", bundleStampLines(times)),
    section(
      "Notices",
      notices.map((notice) => indented(notice, "doubt")),
    ),
    section("Signed by", [indented(bundle.key, "command")]),
    section(
      "Your pinned key, which handed over to that one",
      pinnedKey && pinnedKey !== bundle.key ? [indented(pinnedKey, "command")] : [],
    ),
  ];
}
