import "./expansion.css";
import { type Expansion, percent, plural } from "@headwater/model";
import type { ReactNode } from "react";
import { Measure, Sheet } from "../parts/sheet.tsx";
import { useRun } from "../run/run-context.ts";
import { decimal } from "../words/format.ts";
import { HorizonFigures } from "./horizon-figures.tsx";
import { Rounds } from "./rounds.tsx";

export function ExpansionView(): ReactNode {
  const { report, totals } = useRun();
  const { expansion, horizon } = report;
  const { effectiveEvents, wastedEvents } = expansion.total;
  const steps = `${plural(effectiveEvents, "effective step")} and ${wastedEvents.toLocaleString("en")} wasted`;
  return (
    <Sheet
      name="Expansion and horizon"
      answer={totals.rounds > 0 ? `${plural(totals.rounds, "round")} took ${steps}` : `The run took ${steps}`}
      note="Model calls, tool calls, checks, recoveries and checkpoints are counted. Wasted are calls to a sleep or wait tool, failed model calls, and repeats that changed nothing and brought nothing new. A change made twice counts as effective both times."
    >
      <div className="expansion-columns">
        <div>
          <Rounds />
          <Totals expansion={expansion} />
        </div>
        <HorizonFigures horizon={horizon} />
      </div>
    </Sheet>
  );
}

const SHARES = [
  ["goal", "Checklist done"],
  ["action", "Calls that succeeded"],
  ["efficiency", "Steps that were effective"],
  ["observation", "Specific arguments with a source"],
  ["verification", "Successful effects that were checked"],
  ["recovery", "Errors recovered"],
  ["provenance", "Steps with no gap"],
] as const;

const RARER = [
  ["firstTrySuccess", "Worked at the first try", percent],
  ["success", "Worked in the end", percent],
  ["redundantRetryRate", "Actions that were wasted retries", percent],
  ["actionsPerHumanTurn", "Effective actions for each turn of a person", decimal],
  ["actionsPerAttentionMinute", "Effective actions for each minute of attention", decimal],
  ["qualityAdjusted", "Quality-adjusted expansion", decimal],
  ["width", "Most work at one depth", decimal],
  ["inputTokens", "Tokens in", decimal],
  ["outputTokens", "Tokens out", decimal],
  ["costUsd", "Cost in US dollars", decimal],
] as const;

function Totals({ expansion: { total, unmeasured } }: { expansion: Expansion }): ReactNode {
  type Figure = { name: string; value: string | null; why: string | undefined };
  const shares = SHARES.map(
    ([key, name]): Figure => ({ name, value: percent(total.trajectory[key]), why: unmeasured[key] }),
  );
  const rarer = RARER.map(([key, name, format]): Figure => ({ name, value: format(total[key]), why: unmeasured[key] }));
  const isMeasured = ({ value }: Figure): boolean => value !== null;
  const lacking = [...shares, ...rarer].filter((figure) => !isMeasured(figure));
  const row = ({ name, value, why }: Figure): ReactNode => (
    <Measure key={name} name={name} lacking={why}>
      {value}
    </Measure>
  );
  return (
    <section aria-label="The whole run">
      <h3>The whole run</h3>
      <dl className="measures">{shares.filter(isMeasured).map(row)}</dl>
      <details>
        <summary>More figures</summary>
        <dl className="measures">{rarer.filter(isMeasured).map(row)}</dl>
      </details>
      {lacking.length > 0 && (
        <details>
          <summary>{plural(lacking.length, "figure")} that this trace cannot give, and why</summary>
          <dl className="measures">{lacking.map(row)}</dl>
        </details>
      )}
    </section>
  );
}
