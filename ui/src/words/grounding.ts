import type { Grounding } from "@headwater/model";
import type { Tone } from "./tone.ts";

export const GROUNDINGS: Record<Grounding, { tone: Tone; label: string; meaning: string }> = {
  ungrounded: { tone: "bad", label: "No source", meaning: "No earlier message or result holds this value." },
  copied: {
    tone: "good",
    label: "Copied",
    meaning: "The value, or a respelling of it, stood in an earlier message or result.",
  },
  derived: { tone: "info", label: "Computed", meaning: "It can be worked out from earlier values." },
  unknown: { tone: "warn", label: "Unknown", meaning: "The trace lacks the content needed to tell." },
  trivial: { tone: "plain", label: "Not traced", meaning: "Too common, or too free in form, to trace." },
};
