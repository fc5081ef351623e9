import type { Grounding } from "@headwater/model";
import type { Tone } from "./tone.ts";

export const GROUNDINGS: Record<Grounding, { tone: Tone; meaning: string }> = {
  ungrounded: { tone: "bad", meaning: "No earlier message or result holds this value." },
  copied: { tone: "good", meaning: "The value, or a respelling of it, stood in an earlier message or result." },
  derived: { tone: "info", meaning: "It can be worked out from earlier values." },
  unknown: { tone: "warn", meaning: "The trace lacks the content needed to tell." },
  trivial: { tone: "plain", meaning: "Too common, or too free in form, to trace." },
};
