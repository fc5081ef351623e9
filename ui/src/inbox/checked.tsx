import { type Coverage, coverageLines, judgeFailureWords } from "@headwater/model";
import type { UseQueryResult } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { Section } from "../across/screen.tsx";
import { Loaded } from "../parts/states.tsx";
import { briefMoment } from "../words/format.ts";

/** So that a quiet inbox is not taken for more than it is. */
export function Checked({ coverage, note }: { coverage: UseQueryResult<Coverage>; note?: string }): ReactNode {
  return (
    <Section title="What was checked" note={note}>
      <Loaded query={coverage} what="what was checked">
        {(known) => (
          <dl className="checked">
            {coverageLines(known).map(({ by, text, isGap }) => (
              <div key={by} data-tone={isGap ? "warn" : "plain"}>
                <dt>{by}</dt>
                <dd>{text}</dd>
              </div>
            ))}
          </dl>
        )}
      </Loaded>
    </Section>
  );
}

export function JudgeFailure({ coverage }: { coverage?: Coverage }): ReactNode {
  const words = coverage && judgeFailureWords(coverage, briefMoment);
  return (
    words && (
      <p className="notice" data-tone="bad" role="alert">
        {words}
      </p>
    )
  );
}
