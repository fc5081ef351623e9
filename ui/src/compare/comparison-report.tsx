import type { Comparison, TaskSide } from "@headwater/model";
import type { ReactNode } from "react";
import { Link } from "wouter";
import { figure, percent, range } from "../across/figures.ts";
import { Section, Table } from "../across/screen.tsx";
import { useFirstFew } from "../parts/first-few.tsx";
import { runHref } from "../url/run-url.ts";
import { searchOf } from "../url/search.ts";
import { count, duration } from "../words/format.ts";

const MEASURES: [key: keyof Comparison["differences"], name: string, text: (value: number) => string][] = [
  ["passRate", "Pass rate", percent],
  ["costUsd", "Cost", (usd) => `${figure(usd)} USD`],
  ["steps", "Steps", figure],
  ["durationMs", "Time", (ms) => (ms < 0 ? "-" : "") + duration("0", `${BigInt(Math.round(Math.abs(ms) * 1e6))}`)],
];

export function ComparisonReport({ comparison }: { comparison: Comparison }): ReactNode {
  const { a, b, summary, matchedTasks, differences } = comparison;
  const [tasks, more] = useFirstFew(comparison.tasks, 20);
  const sides = [`#A: ${a.value}`, `#B: ${b.value}`];
  return (
    <>
      <p className="screen-answer">{summary}</p>
      <p className="muted">
        Left out: {count(a.leftOut, "run")} of A and {count(b.leftOut, "run")} of B, which share no task or neither
        passed nor failed. Cohorts may differ in more than their {comparison.by}.
      </p>
      {matchedTasks > 0 && (
        <>
          <Section title="Means" note="Each task weighs the same. Pass rates differ by percentage points.">
            <Table columns={["Measure", ...sides, "#B minus A", "#95% interval", "#Tasks"]}>
              {MEASURES.map(([key, name, text]) => {
                const difference = differences[key];
                return (
                  difference && (
                    <tr key={key}>
                      <th scope="row">{name}</th>
                      <td className="figure">{text(difference.meanA)}</td>
                      <td className="figure">{text(difference.meanB)}</td>
                      <td className="figure">{`${difference.mean > 0 ? "+" : ""}${text(difference.mean)}`}</td>
                      <td className="figure">{range(difference.meanInterval, text)}</td>
                      <td className="figure">{difference.tasks}</td>
                    </tr>
                  )
                );
              })}
            </Table>
          </Section>
          <Section title="Tasks" note="Those whose pass rates differ most come first.">
            <Table columns={["Task", ...sides, "#Where they part"]}>
              {tasks.map(({ task, a, b }) => (
                <tr key={task}>
                  <th scope="row">{task}</th>
                  <Passed side={a} />
                  <Passed side={b} />
                  <td className="figure">
                    <Link href={`/diff${searchOf({ a: a.example, b: b.example })}`}>Diff two runs</Link>
                  </td>
                </tr>
              ))}
            </Table>
            {more}
          </Section>
        </>
      )}
    </>
  );
}

function Passed({ side }: { side: TaskSide }): ReactNode {
  return (
    <td className="figure">
      <Link href={runHref(side.example)}>
        {side.passed} of {side.runs} passed
      </Link>
    </td>
  );
}
