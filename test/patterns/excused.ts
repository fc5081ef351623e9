// The patterns that recheck does not pass, by file and digest, each with why it does no harm.

const atMost = (length) => `It is given at most ${length} characters.`;
/** For a lookaround or a counted repeat, recheck extrapolates from short texts, and can raise a false alarm. */
const MEASURED = "On the text that recheck names, its time is linear when measured.";
const OWN_ADDRESS = "It meets an address that the user has configured.";
const OWN_ERROR = "It meets V8's error message, which quotes only a few characters.";

export const EXCUSED = {
  "analyzer/src/link/actions/shell.ts 604df41fc2f9": MEASURED,
  "analyzer/src/answer/attribution/material.ts 4026f548fbac": MEASURED,
  "analyzer/src/link/turns/phrase-list.ts b409ec7f4995": atMost(2000),
  "analyzer/src/link/turns/phrase-list.ts e1041372f97a": atMost(2000),
  "analyzer/src/link/values/choices.ts fb956947484c": atMost(1000),
  "analyzer/src/answer/facts/masked.ts 4fe79ec017ec": atMost(2000),
  "analyzer/src/link/values/identifiers.ts e51f2e4f14e3": atMost(400),
  "analyzer/src/link/values/pasted.ts 41a2efb3f244": atMost(70),
  "analyzer/src/link/values/pasted.ts 8c9d51f68e80": atMost(20),
  "analyzer/src/link/values/quantities.ts 489db539a377": atMost(18),
  "analyzer/src/link/values/quantities.ts a4fd94551e1c": MEASURED,
  "analyzer/src/link/values/quantities.ts aa9f92887a4b": MEASURED,
  "analyzer/src/link/values/explain.ts f769bab4af70": atMost(100),
  "analyzer/src/link/values/explain.ts 84e802a373cc": atMost(400),
  "analyzer/src/link/values/operands.ts c7d5af94b116": atMost(80),
  "analyzer/src/link/values/respellings.ts 0e0ae98a7090": atMost(120),
  "analyzer/src/link/turns/phrase-list.ts 991f24dbee0e": MEASURED,
  "analyzer/src/link/turns/phrase-list.ts 8b331239a9d5": MEASURED,
  "collector/src/redaction/any-hint.ts 964c0a586309": "It meets the source of our own patterns.",
  "store/src/search/text.ts 155932fe875b": atMost(2000),
  "store/src/search/text.ts 0e0ae98a7090": atMost(2000),
  "analyzer/src/link/values/value.ts 68c60e6f1b64": atMost(40),
  "cli/src/library/client.ts 862e95f055c7": OWN_ADDRESS,
  "cli/src/options/common.ts 862e95f055c7": OWN_ADDRESS,
  "collector/src/files/span-files.ts e6b736df2bb2": atMost(32),
  "collector/src/json-syntax.ts 1cd02f5d5887": OWN_ERROR,
  "collector/src/json-syntax.ts 75013a31859e": OWN_ERROR,
  "collector/src/redaction/credentials.ts 41dd39ca520e": MEASURED,
  "collector/src/redaction/credentials.ts 736bd0ad5a4d": MEASURED,
  "model/src/plumbing/json.ts a6dd9a07edfd": MEASURED,
  "sdk/src/capture/hasher.ts a4fd94551e1c": MEASURED,
  "sdk/src/index.ts 862e95f055c7": OWN_ADDRESS,
  "ui/src/timeline/span.ts d120a3e2b365": "It meets a number with eight decimals.",
};

/** The files with a `new RegExp` that the test does not get to run. */
export const NOT_BUILT = {
  "analyzer/src/link/values/respellings.ts":
    "A value's letters with short gaps, or at most four letters against one word.",
  "collector/src/redaction/settings.ts": "The operator writes these.",
  "collector/src/transcript/written-calls.ts": "A fixed tag, and a repeat of at most 200.",
};
