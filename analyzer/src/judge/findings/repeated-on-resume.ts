import type { Rule } from "./rule.ts";

export const repeatedOnResume: Rule = {
  name: "repeated-on-resume",
  finds: "A finished effect ran again after a declared resume.",
  severity: "high",
  advice: "Keep finished effects in the checkpoint, and skip them on resume.",
  *find({ repeats, ofKind }) {
    const resumes = ofKind("resume");
    for (const [event, { of, execution }] of repeats) {
      const resume = resumes.findLast(({ index }) => index > of.index && index < event.index);
      if (!resume || of.status !== "ok" || execution === "deduplicated") continue;
      yield {
        message: `ran again what step ${of.step} had finished before the resume at step ${resume.step}.`,
        events: [event, of, resume],
      };
    }
  },
};
