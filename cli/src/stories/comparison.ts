import { type Comparison, dollars, figure, intervalText, lasting, oneLine, percent, plural } from "@headwater/model";
import { urlFlags } from "../options/common.ts";
import { commandLine } from "../terminal/command-line.ts";
import { indented, type Line, type Story, section } from "../terminal/story.ts";
import { table } from "../terminal/table.ts";
import { type Listing, room, suggestions } from "./parts.ts";

const FIGURES: [keyof Comparison["differences"], label: string, write: (value: number) => string][] = [
  ["passRate", "Passed", percent],
  ["costUsd", "Cost", dollars],
  ["steps", "Steps", figure],
  ["durationMs", "Time", lasting],
];

export function comparisonStory(comparison: Comparison, listing: Listing, url: string): Story {
  const { a, b, summary, pValue, differences, tasks } = comparison;
  const rows = FIGURES.flatMap(([name, label, write]) => {
    const found = differences[name];
    if (!found) return [];
    const { tasks, meanA, meanB, mean, meanInterval, median, medianInterval } = found;
    return [
      [
        label,
        `${tasks}`,
        write(meanA),
        write(meanB),
        write(mean),
        intervalText(meanInterval, write),
        write(median),
        intervalText(medianInterval, write),
      ],
    ];
  });
  const heading = ["", "Tasks", "A", "B", "Mean", "95% interval", "Median", "95% interval"];
  const differing = tasks.filter(({ a, b }) => a.passed * b.runs !== b.passed * a.runs);
  const shown = differing.slice(0, room(5, listing));
  const unshown = comparison.wins + comparison.losses - shown.length;
  return [
    [{ text: pValue === null ? summary : `${summary} (Sign test: p = ${figure(pValue)}.)`, tone: "strong" }],
    [cohortLine("A", a), cohortLine("B", b)],
    section("For each run, with the difference as B minus A", rows.length > 0 ? table([heading, ...rows]) : []),
    section("Tasks that differ most", [
      ...shown.map(({ task, a, b }) =>
        indented(`${oneLine(task, 60)}: A passed ${a.passed} of ${a.runs}, and B ${b.passed} of ${b.runs}`),
      ),
      ...(unshown > 0 ? [indented(`… and ${figure(unshown)} more (--all shows them)`, "quiet")] : []),
    ]),
    suggestions(
      "Next",
      differing
        .slice(0, 1)
        .map(({ a, b }) => [
          "Where they part on the first",
          commandLine("diff", [a.example, b.example], urlFlags(url)),
        ]),
    ),
  ];
}

function cohortLine(side: string, { value, runs, passed, costUsd, priced, leftOut }: Comparison["a"]): Line {
  const cost = costUsd === null ? "no cost is known" : `${dollars(costUsd)} for ${plural(priced, "priced run")}`;
  const rest = leftOut > 0 ? `; ${plural(leftOut, "unmatched run")} left out` : "";
  return {
    lead: `${side}: `,
    text: `${oneLine(value, 60)} passed ${passed} of ${plural(runs, "run")}; ${cost}${rest}.`,
  };
}
