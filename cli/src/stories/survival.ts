import {
  figure,
  type HorizonPart,
  intervalText,
  medianWords,
  percent,
  plural,
  type Ratio,
  type Survival,
} from "@headwater/model";
import { indented, type Story, section } from "../terminal/story.ts";
import { table } from "../terminal/table.ts";
import { type Listing, room } from "./parts.ts";

const PARTS: [HorizonPart, string][] = [
  ["depth", "Depth (D)"],
  ["validationDistance", "Validation distance (V)"],
  ["irreversibleRisk", "Irreversible risk (I)"],
  ["boundaries", "Boundaries (X)"],
];

const counted = ({ numerator, denominator }: Ratio): string => `${figure(numerator)} of ${figure(denominator)}`;

export function survivalStory(survival: Survival, listing: Listing): Story {
  const { runs, errors, failedWithoutError, hazards, hazardWindow, success } = survival;
  if (runs === 0) return [[{ text: "No run matches." }]];
  const half = medianWords(survival) ?? "The curve never falls to a half.";
  const unseen = `${plural(failedWithoutError, "run")} failed with no such error, and the curve does not show that.`;
  const seen = hazards.filter(({ after }) => after.denominator > 0);
  const hazardRows = seen.map(({ trigger, after, elsewhere, ratio }) => [
    trigger,
    counted(after),
    counted(elsewhere),
    ratio === null ? "-" : figure(ratio),
  ]);
  const buckets = PARTS.flatMap(([part, label]) =>
    success[part].map((bucket, at) => [
      at === 0 ? label : "",
      bucket.above === null ? "0" : `over ${bucket.above}, to ${bucket.upTo}`,
      counted(bucket),
      intervalText(bucket.interval, percent),
    ]),
  );
  return [
    [
      { text: `${errors} of ${plural(runs, "run")} met an unrecovered error. ${half}`, tone: "strong" },
      ...(failedWithoutError > 0 ? [{ text: unseen, tone: "doubt" as const }] : []),
    ],
    section("Runs with no unrecovered error yet (Kaplan-Meier)", curveLines(survival, listing)),
    section(
      `First errors for each step, within ${hazardWindow} steps of an event`,
      seen.length > 0 ? table([["Event", "After it", "Elsewhere", "Ratio"], ...hazardRows]) : [],
    ),
    section(
      "Runs that passed, by horizon",
      buckets.length > 0 ? table([["", "Bucket", "Passed", "95% interval"], ...buckets]) : [],
    ),
  ];
}

function curveLines({ curve, progress }: Survival, listing: Listing): Story[number] {
  const stride = Math.max(1, Math.ceil(curve.length / room(10, listing)));
  const points = curve.filter((_, at) => (curve.length - 1 - at) % stride === 0);
  const rows = points.map(({ step, atRisk, survival, interval }) => [
    `${step}`,
    `${atRisk}`,
    percent(survival),
    intervalText(interval, percent),
    progress ? percent(progress.curve.findLast((point) => point.step <= step)?.mean ?? 0) : "-",
  ]);
  return [
    ...table([["Step", "At risk", "Surviving", "95% band", "Progress"], ...rows]),
    ...(stride > 1 ? [indented(`${points.length} of ${curve.length} points (--all shows them all)`, "quiet")] : []),
  ];
}
