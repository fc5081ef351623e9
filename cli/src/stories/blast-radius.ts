import {
  type BlastQuery,
  type BlastRadius,
  eventRefText,
  type FoundStep,
  listed,
  oneLine,
  plural,
  type ResourceEdge,
  type ResourceEdges,
  type TouchedRun,
  touchedBy,
} from "@headwater/model";
import type { Suggest } from "../options/search.ts";
import { indented, type Line, type Story, section } from "../terminal/story.ts";
import { bullet, capped, marked, statusWords, suggestions } from "./parts.ts";
import { runLabel, runOperand } from "./run-names.ts";
import { stepWords, unseenRunsLines } from "./search.ts";
import { wordsFor } from "./words-for.ts";

export function blastStory(
  { runs, onward, onwardCut, unversioned, ...unseen }: BlastRadius,
  query: BlastQuery,
  all: boolean,
  suggest: Suggest,
): Story {
  const doubt = `${plural(unversioned, "other run")} consumed it at no recorded version, and may be touched too.`;
  const doubts: Line[] = unversioned > 0 ? [{ text: doubt, tone: "doubt" }] : [];
  doubts.push(...unseenRunsLines(unseen));
  if (runs.length === 0 && query.incident)
    return [[{ text: "No step is at fault under that incident's id." }, ...doubts]];
  if (runs.length === 0)
    return [
      [
        { text: "No run is recorded as having consumed it. A search with --text also finds runs that only saw it." },
        { text: matchingWords(query) },
        ...doubts,
      ],
    ];
  const dependent = runs.flatMap((run) => run.dependentEffects);
  const failed = dependent.filter((effect) => effect.status === "error").length;
  const touched = touchedBy(dependent).map((id) => oneLine(id, 80));
  const later = runs.flatMap((run) => run.laterEffects);
  const sorted = runs.toSorted((a, b) => b.dependentEffects.length - a.dependentEffects.length);
  const [{ run, consumers }] = sorted;
  return [
    [
      { text: `${plural(runs.length, "run")} ${query.incident ? "had this fault" : "consumed it"}.`, tone: "strong" },
      indented(`Effects that depend on it: ${dependent.length}${failed > 0 ? `, of which ${failed} failed` : ""}`),
      ...(touched.length > 0 ? [indented(`They touched: ${listed(touched, all ? Infinity : 8)}`)] : []),
      indented(`Effects that only came later: ${later.length}. A missing edge does not prove that they are safe.`),
      ...doubts,
    ],
    capped(sorted, 10, { all }, (one) => touchedLines(one, all, query.incident && "At fault at")),
    section("It spread to other runs through what those wrote [inferred]", [
      ...capped(onward, 10, { all }, ({ via: { resource, writer }, ...one }) => [
        ...touchedLines(one, all),
        indented(`It read ${oneLine(resource, 80)}, from step ${writer.step} of "${oneLine(writer.run.name, 60)}".`),
      ]),
      ...(onwardCut ? [{ text: "It may have spread further than this.", tone: "doubt" } as const] : []),
    ]),
    suggestions("Next", [
      [
        "The edges in the first run, and which are inferred",
        suggest("impact", [runOperand(run), `${consumers[0].step}`]),
      ],
      ["Which other runs read what it wrote", suggest("resource-edges", [runOperand(run)])],
    ]),
  ];
}

function matchingWords({ resource, tool, lease }: BlastQuery): string {
  if (resource || tool)
    return `A ${tool ? "tool's name" : "resource's id"} must match in full, but for *, which stands for any text.`;
  return lease
    ? "A lease's id must match in full."
    : "A value must match in full. Small counts and free prose are not values.";
}

function touchedLines(
  { run, consumers, dependentEffects, laterEffects }: TouchedRun,
  all: boolean,
  lead = "Consumed at",
): Line[] {
  const places = consumers.map(({ step, name }) => `${step} (${oneLine(name, 40)})`);
  return [
    { text: `${oneLine(run.name, 60)} (${statusWords(run)})`, tone: "strong" },
    indented(runLabel(run), "command"),
    indented(`${lead} ${places.length > 1 ? "steps" : "step"} ${listed(places)}.`),
    ...capped(dependentEffects, 5, { all }, (effect) =>
      bullet(
        `${effect.consumer === effect.step ? "Directly" : `Through step ${effect.consumer}`}: ${stepWords(effect)}`,
        "bad",
      ),
    ),
    ...capped(laterEffects, 3, { all }, (effect) => bullet(`Only later: ${stepWords(effect)}`, "quiet")),
  ];
}

const VERSIONS: Record<ResourceEdge["versions"], string> = {
  same: "The versions agree.",
  different: "The versions differ, so the reader saw some other write.",
  unknown: "No versions confirm it [inferred].",
};

export function resourceEdgesStory({ incoming, outgoing, cut, untimed }: ResourceEdges, suggest: Suggest): Story {
  const other = incoming.at(0)?.writer ?? outgoing.at(0)?.reader;
  const notes = [
    incoming.length + outgoing.length === 0 && "No recorded read or write joins this run to another.",
    untimed > 0 && `Left out: ${plural(untimed, "step")} with no real time.`,
    cut && "There are more (--limit shows them).",
  ];
  return [
    section(
      "It read what other runs wrote",
      incoming.flatMap((edge) => edgeLines(edge, edge.writer)),
    ),
    section(
      "Other runs read what it wrote",
      outgoing.flatMap((edge) => edgeLines(edge, edge.reader)),
    ),
    notes.flatMap((text) => (text ? { text } : [])),
    other
      ? suggestions("Next", [
          ["Why the first of the other runs' steps happened", suggest("why", [eventRefText(other)])],
        ])
      : [],
  ];
}

function edgeLines({ resource, writer, reader, versions }: ResourceEdge, other: FoundStep): Line[] {
  const place = (end: FoundStep): string =>
    `step ${end.step} (${oneLine(end.name, 60)})${end === other ? ` of "${oneLine(end.run.name, 60)}"` : ""}`;
  const name = marked(oneLine(resource, 120), writer.resourcesInferred || reader.resourcesInferred);
  return [
    bullet(`${name}: last written by ${place(writer)}, read by ${place(reader)}. ${wordsFor(VERSIONS, versions)}`),
    indented(runLabel(other.run), "command", 2),
  ];
}
