import { stepName } from "@headwater/model";
import { QUOTES_WORDS } from "../../../link/grounds/errors.ts";
import { quoted } from "../../../link/phrases.ts";
import { isError } from "../../../read/event.ts";
import type { Signal } from "./signal.ts";

/** An error names many files that are not at fault. */
const ONLY_NAMED = 0.4;

/** The edit whose words an error quotes, or whose file it names. */
export const quotedEdit: Signal = function* ({ candidates, surface }) {
  for (const error of candidates.filter(isError)) {
    const edits = error.causes.filter(({ relation }) => relation === "quotes");
    const quotedWords = edits.filter(({ confidence }) => confidence >= QUOTES_WORDS);
    for (const edge of edits) {
      const [hasWords, words] = [quotedWords.includes(edge), quoted(edge.evidence?.[0].value)];
      yield {
        event: edge.from,
        strength: hasWords ? 1 : ONLY_NAMED,
        isProof: hasWords && quotedWords.length === 1 && error === surface,
        reason: `it ${hasWords ? "wrote" : "changed"} ${words}, which the error of ${stepName(error)} ${hasWords ? "quotes" : "names"}`,
        class: "verification",
        evidence: [error],
      };
    }
  }
};
