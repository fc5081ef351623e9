import {
  type Comparison,
  dollars,
  figure,
  intervalText,
  lasting,
  percent,
  plural,
  type TaskSide,
} from "@headwater/model";
import type { ReactNode } from "react";
import { Link } from "wouter";
import { Table } from "../across/screen.tsx";
import { useFirstFew } from "../parts/first-few.tsx";
import { runHref } from "../url/run-url.ts";
import { searchOf } from "../url/search.ts";
import { Piece } from "./part.tsx";

const MEASURES: [key: keyof Comparison["differences"], name: string, text: (value: number) => string][] = [
  ["passRate", "Pass rate", percent],
  ["costUsd", "Cost", dollars],
  ["steps", "Steps", figure],
  ["durationMs", "Time", lasting],
];

export function ComparisonReport({ comparison }: { comparison: Comparison }): ReactNode {
  const { a, b, matchedTasks, omittedTasks, differences } = comparison;
  const [tasks, more] = useFirstFew(comparison.tasks, 10, "tasks");
  const sides = [`#A: ${a.value}`, `#B: ${b.value}`];
  return (
    <>
      <p className="muted">
        {a.leftOut + b.leftOut > 0 &&
          `Left out: ${plural(a.leftOut, "run")} of A and ${plural(b.leftOut, "run")} of B, which share no task or neither passed nor failed. `}
        Cohorts may differ in more than their {comparison.by}.
      </p>
      {matchedTasks > 0 && (
        <>
          <Piece
            title="Means"
            note="Each task weighs the same. Where the interval holds 0, chance could explain the difference."
          >
            <Table columns={["Measure", ...sides, "#B minus A", "#95% interval", "#Tasks"]}>
              {MEASURES.map(([key, name, text]) => {
                const difference = differences[key];
                const change = (value: number): string =>
                  (value > 0 ? "+" : "") + (key === "passRate" ? `${figure(value * 100)} points` : text(value));
                return (
                  difference && (
                    <tr key={key}>
                      <th scope="row">{name}</th>
                      <td className="figure">{text(difference.meanA)}</td>
                      <td className="figure">{text(difference.meanB)}</td>
                      <td className="figure">{change(difference.mean)}</td>
                      <td className="figure">
                        {difference.meanInterval ? intervalText(difference.meanInterval, change) : "cannot tell"}
                      </td>
                      <td className="figure">{difference.tasks}</td>
                    </tr>
                  )
                );
              })}
            </Table>
          </Piece>
          <Piece title="Tasks" note={`${plural(matchedTasks, "task")}. Those whose pass rates differ most come first.`}>
            <Table columns={["Task", ...sides, "#Passed more often", "#Where they part"]}>
              {tasks.map(({ task, a, b }) => (
                <tr key={task}>
                  <th scope="row">{task}</th>
                  <Passed side={a} />
                  <Passed side={b} />
                  <td className="figure">{ahead(a, b)}</td>
                  <td className="figure">
                    <Link href={`/diff${searchOf({ a: a.example, b: b.example })}`}>Diff two runs</Link>
                  </td>
                </tr>
              ))}
            </Table>
            {more ||
              (omittedTasks > 0 && (
                <p className="muted">
                  {plural(omittedTasks, "more task")} count in the figures. <code>headwater compare --all</code> lists
                  them.
                </p>
              ))}
          </Piece>
        </>
      )}
    </>
  );
}

function ahead(a: TaskSide, b: TaskSide): ReactNode {
  const lead = b.passed * a.runs - a.passed * b.runs;
  return lead === 0 ? <span className="muted">Tie</span> : <strong>{lead > 0 ? "B" : "A"}</strong>;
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
