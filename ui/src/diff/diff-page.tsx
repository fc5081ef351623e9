import "./diff.css";
import type { Diff, DiffRow } from "@headwater/model";
import type { ReactNode } from "react";
import { Link } from "wouter";
import { navigate } from "wouter/use-browser-location";
import { Screen, Section, Table } from "../across/screen.tsx";
import { useDiff } from "../api/across.ts";
import { useOpening } from "../api/windows.ts";
import { StatusBadge } from "../parts/badge.tsx";
import { useFirstFew } from "../parts/first-few.tsx";
import { Empty, Loaded } from "../parts/states.tsx";
import { type Filters, useFilters } from "../url/filters.ts";
import { runHref } from "../url/run-url.ts";
import { AlignedRow } from "./aligned-row.tsx";
import { RunPicker } from "./run-picker.tsx";

const COLUMNS = ["Difference", "Run A", "Run B"];
const QUIET: DiffRow["change"][] = ["same", "reworded", "extra-talk"];

export function DiffPage(): ReactNode {
  const filters = useFilters("/diff", ["a", "b", "all"]);
  const { a, b } = filters.values;
  const query = useDiff(a, b);
  const lone = useOpening(a && b ? undefined : (a ?? b)).data?.report.run;
  return (
    <Screen title="Diff">
      <div className="screen-columns">
        {(["a", "b"] as const).map((side) => {
          const [id, run] = [filters.values[side], query.data?.[side] ?? lone];
          return (
            <Section key={side} title={`Run ${side.toUpperCase()}`}>
              {id ? (
                <p className="row">
                  <Link className="clip" href={runHref(id)}>
                    {run?.name ?? id}
                  </Link>
                  {run && <StatusBadge status={run.status} />}
                  <Link className="push diff-change" href={filters.href({ [side]: undefined })}>
                    Choose another
                  </Link>
                </p>
              ) : (
                <RunPicker task={lone?.task} hrefOf={(id) => filters.href({ [side]: id })} />
              )}
            </Section>
          );
        })}
      </div>
      {a && b ? (
        <Loaded query={query} what="the diff">
          {(diff) => <Parting diff={diff} filters={filters} />}
        </Loaded>
      ) : (
        <Empty title="Where do two runs part?">
          Choose two runs of one task, such as one that passed and one that failed.
        </Empty>
      )}
    </Screen>
  );
}

function Parting({ diff, filters }: { diff: Diff; filters: Filters<"all"> }): ReactNode {
  const all = filters.values.all === "true";
  const { firstEffectDivergence: effect, firstDivergence: choice, firstResultDivergence: result } = diff;
  const [rows, more] = useFirstFew(
    diff.rows.filter(({ change }) => all || !QUIET.includes(change)),
    100,
    "rows",
  );
  return (
    <div className="diff">
      <Section title="First difference in effects">
        <p className="screen-answer">{effect?.message ?? "No difference was found in what the two runs changed."}</p>
        {!effect && <p className="muted">Wording, and the ids of what each run created, are not compared.</p>}
        {effect && (
          <Table columns={COLUMNS}>
            <AlignedRow diff={diff} row={diff.rows[effect.row]} />
          </Table>
        )}
      </Section>
      <Section title="Step by step">
        {choice && choice.row !== effect?.row && <p>The first different choice: {choice.message}</p>}
        {result && <p>The first different answer: {result.message}</p>}
        {!choice && !result && <p>{diff.summary}</p>}
        {diff.caveats.map((caveat) => (
          <p key={caveat} className="notice" data-tone="warn">
            {caveat}
          </p>
        ))}
        <label className="tick">
          <input type="checkbox" checked={all} onChange={() => navigate(filters.href({ all: all ? "" : "true" }))} />
          Show equal steps and talk too
        </label>
        {rows.length > 0 && (
          <Table columns={COLUMNS}>
            {rows.map((row) => (
              <AlignedRow key={`${row.a?.id} ${row.b?.id}`} diff={diff} row={row} />
            ))}
          </Table>
        )}
        {more}
        <p className="muted">
          The meaning of words is not compared: "approved" and "refused" in a reply count as talk.
        </p>
      </Section>
    </div>
  );
}
