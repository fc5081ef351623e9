import {
  type Comparison,
  type ComparisonQuery,
  type Difference,
  type MatchedTasks,
  oneLine,
  plural,
  type TaskSide,
} from "@headwater/model";
import { compare, count } from "../../common/collections.ts";
import { rounded, sumKnown } from "../../common/numbers.ts";
import { DIGITS, mean, meanInterval, median, medianInterval, roundedInterval, signTest } from "./statistics.ts";

const USUAL_TASKS = 200;
const SIGNIFICANT = 0.05;

type Task = MatchedTasks["tasks"][number];

const passRate = ({ passed, runs }: Task["a"]): number => passed / runs;
const gain = ({ a, b }: Task): number => passRate(b) - passRate(a);

/** The task is the unit, so that one which was run often counts no more than another. */
export function comparisonOf(query: ComparisonQuery, { tasks, runs }: MatchedTasks): Comparison {
  const [wins, losses] = [count(tasks, (task) => gain(task) > 0), count(tasks, (task) => gain(task) < 0)];
  const pValue = signTest(wins, losses);
  const cohort = (side: "a" | "b"): Comparison["a"] => {
    const total = (of: (figures: Task["a"]) => number | null): number | null =>
      sumKnown(tasks.map((task) => of(task[side])));
    const matched = total(({ runs }) => runs) ?? 0;
    const costUsd = total(({ costUsd, priced }) => (costUsd === null ? null : costUsd * priced));
    return {
      value: query[side],
      runs: matched,
      passed: total(({ passed }) => passed) ?? 0,
      costUsd: costUsd && rounded(costUsd, DIGITS),
      priced: total(({ priced }) => priced) ?? 0,
      leftOut: runs[side] - matched,
    };
  };
  const figures = {
    by: query.by,
    a: cohort("a"),
    b: cohort("b"),
    matchedTasks: tasks.length,
    wins,
    ties: tasks.length - wins - losses,
    losses,
    pValue: pValue && Number(pValue.toPrecision(4)),
  };
  const listed = tasks
    .toSorted((x, y) => Math.abs(gain(y)) - Math.abs(gain(x)) || compare(x.task, y.task))
    .slice(0, query.limit ?? USUAL_TASKS);
  return {
    ...figures,
    summary: summarize(figures),
    differences: {
      passRate: difference(tasks, passRate, 1),
      costUsd: difference(tasks, ({ costUsd }) => costUsd),
      steps: difference(tasks, ({ steps }) => steps),
      durationMs: difference(tasks, ({ durationMs }) => durationMs),
    },
    tasks: listed.map(withExamples),
    omittedTasks: tasks.length - listed.length,
  };
}

/** A run that passed on the side that won, beside one that failed. In a tie, runs that ended alike. */
function withExamples(task: Task): Comparison["tasks"][number] {
  const side = ({ passing, failing, ...figures }: Task["a"], hasWon: boolean): TaskSide => ({
    ...figures,
    example: (hasWon ? passing : failing) ?? passing ?? "",
  });
  return { task: task.task, a: side(task.a, gain(task) < 0), b: side(task.b, gain(task) > 0) };
}

/** Student's interval knows nothing of a figure's range, so it is cut off at the greatest difference that there can be. */
function difference(tasks: Task[], figureOf: (side: Task["a"]) => number | null, most = Infinity): Difference | null {
  const pairs = tasks.flatMap((task) => {
    const [a, b] = [figureOf(task.a), figureOf(task.b)];
    return a === null || b === null ? [] : { a, b };
  });
  if (pairs.length === 0) return null;
  const gaps = pairs.map(({ a, b }) => b - a);
  const interval = meanInterval(gaps);
  return {
    tasks: pairs.length,
    meanA: rounded(mean(pairs.map(({ a }) => a)), DIGITS),
    meanB: rounded(mean(pairs.map(({ b }) => b)), DIGITS),
    mean: rounded(mean(gaps), DIGITS),
    meanInterval: roundedInterval(
      interval && { low: Math.max(interval.low, -most), high: Math.min(interval.high, most) },
    ),
    median: rounded(median(gaps), DIGITS),
    medianInterval: roundedInterval(medianInterval(gaps)),
  };
}

function summarize({
  a,
  b,
  matchedTasks,
  wins,
  ties,
  losses,
  pValue,
}: Omit<Comparison, "summary" | "differences" | "tasks" | "omittedTasks">): string {
  const absent = [a, b].find(({ runs, leftOut }) => runs + leftOut === 0);
  if (absent) return `No run of ${oneLine(absent.value, 60)} meets the filters, so there is nothing to compare.`;
  if (matchedTasks === 0)
    return "The cohorts have no task in common on which both passed or failed. Runs are matched by their task label.";
  const [nameA, nameB] = [a, b].map(({ value }) => oneLine(value, 60));
  const record = `On ${plural(matchedTasks, "matched task")}, ${nameB} won ${wins}, tied ${ties} and lost ${losses} against ${nameA}.`;
  if (pValue === null) return record;
  return pValue < SIGNIFICANT
    ? `${record} ${wins > losses ? nameB : nameA} passes more often, by more than chance would explain.`
    : `${record} Chance could explain that.`;
}
