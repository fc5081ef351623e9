import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { analyze } from "@headwater/analyzer";
import { readTraceFile } from "@headwater/collector";
import { failureOf, gatherClues } from "../../analyzer/src/answer/attribution/rank.ts";
import { SIGNALS } from "../../analyzer/src/answer/attribution/signals/index.ts";
import { findEvent } from "../../analyzer/src/answer/find-event.ts";
import { toRunEvent } from "../../analyzer/src/link/to-run-event.ts";

/** A labelled failure, reduced to what the weights act on. */
export interface Case {
  set: string;
  /** The message at which it went wrong. */
  label: number;
  /** The shipped ranker called its first suspect the likely cause. */
  clear: boolean;
  /** The messages of the suspects that it listed. */
  shown: (number | undefined)[];
  /** In the order of the run: each suspect's message, and its strength on each of SIGNALS. */
  suspects: { message: number | undefined; strengths: number[] }[];
}

/** `folder` holds SET/labels.json and SET/runs/FILE. */
export function readCases(folder: string): Case[] {
  return readdirSync(folder).flatMap((set) => {
    const labels: Record<string, { message: number }> = JSON.parse(
      readFileSync(join(folder, set, "labels.json"), "utf8"),
    );
    return Object.entries(labels).map(([name, { message }]) => ({
      set,
      label: message,
      ...suspectsIn(join(folder, set, "runs", name)),
    }));
  });
}

function suspectsIn(name: string): Pick<Case, "clear" | "shown" | "suspects"> {
  const analysis = analyze("run", readTraceFile({ name, bytes: readFileSync(name) }).batches[0].records, {
    failed: true,
  });
  const { attribution, findings } = analysis.report();
  if (!attribution) return { clear: false, shown: [], suspects: [] };
  const run = { ...analysis.linked, findings };
  const shown = [...new Set(attribution.suspects.map(({ event }) => toRunEvent(findEvent(run, event)).source.message))];
  const suspects = gatherClues(failureOf(run, findEvent(run, attribution.surface)))
    .sort(([a], [b]) => a.event.index - b.event.index)
    .map((clues) => ({
      message: toRunEvent(clues[0].event).source.message,
      strengths: SIGNALS.map((signal) => clues.find((clue) => clue.signal === signal)?.strength ?? 0),
    }));
  return { clear: attribution.verdict === "likely-cause", shown, suspects };
}
