// What an action did, in terms that another run of the same task would share.

import { groupBy, type Report, type Spectrum } from "@headwater/model";
import { unique } from "../../common/collections.ts";
import { UndoableSet } from "../../common/undo.ts";
import type { Run } from "../../link/run.ts";
import type { Survey } from "../../link/surveys.ts";
import { argumentLeaves, isMusing, isProse } from "../../link/values/choices.ts";
import { type Event, isAction, isEffect } from "../../read/event.ts";
import type { Leaf } from "../../read/payloads.ts";
import { digest } from "../diff/digest.ts";

export interface Trial {
  run: Report["run"];
  /** Undefined if it neither passed nor failed. */
  passed?: boolean;
  traits: string[];
}

export interface Trait {
  key: string;
  of: "tool" | "status" | "shape" | "value";
  leaf?: Leaf;
}

const MOST_TIMES = 100;

/** From the broadest to the narrowest. */
export function traitsOf({ uses }: Run, action: Event): Trait[] {
  if (isMusing(action)) return [];
  const { name, status } = action;
  const leaves = argumentLeaves(action);
  const slotOf = ({ path }: Leaf): string => path.replace(/\/\d+(?=\/|$)/g, "/*");
  // What an effect returned, such as a new record's id, is new in every run.
  const fresh = new Set(
    uses[action.index].filter((use) => use.whole && use.origin?.event.effect).map((use) => use.path),
  );
  const values = leaves.filter((leaf) => !isProse(leaf) && !fresh.has(leaf.path));
  const shape: Trait[] =
    action.input === undefined ? [] : [{ of: "shape", key: digest(["shape", name, unique(leaves.map(slotOf))]) }];
  return [
    { of: "tool", key: digest(["tool", name]) },
    { of: "status", key: digest(["status", name, status]) },
    ...shape,
    ...values.map((leaf): Trait => ({ of: "value", leaf, key: digest([name, slotOf(leaf), `${leaf.value}`]) })),
  ];
}

const shownTraits: Survey<Set<string>> = (events, run) => {
  const keys = new UndoableSet<string>();
  events.each((event) => {
    if (isAction(event)) for (const { key } of traitsOf(run, event)) keys.add(key);
  });
  return keys;
};

export function traitKeys(run: Run): string[] {
  // These are left readable, so that a run which falls short of one can be told how.
  const done = [...effectsDone(run)].flatMap(([tool, { length }]) =>
    Array.from({ length: Math.min(length, MOST_TIMES) }, (_, at) => `${at + 1} ${tool}`),
  );
  return unique([...run.survey(shownTraits), ...done]);
}

/** The effects that went through, by tool. */
export function effectsDone({ where }: Run): Map<string, Event[]> {
  return groupBy(
    where(isEffect).filter(({ status }) => status === "ok"),
    ({ name }) => name.toWellFormed(),
  );
}

/** For each tool, how many times its effect went through in every passing run. */
export function alwaysDone({ passed, traits }: Spectrum): Map<string, number> {
  const least = new Map<string, number>();
  for (const [trait] of traits.filter(([, count]) => count === passed)) {
    const [, times, tool] = /^(\d+) (.*)$/s.exec(trait) ?? [];
    if (times) least.set(tool, Math.max(Number(times), least.get(tool) ?? 0));
  }
  return least;
}

export function spectrumOf(trials: Trial[]): Spectrum {
  const spectrum: Spectrum = { passed: 0, failed: 0, traits: [] };
  const counts = new Map<string, Spectrum["traits"][number]>();
  for (const { passed, traits } of trials) {
    if (passed === undefined) continue;
    spectrum[passed ? "passed" : "failed"]++;
    for (const trait of traits) {
      const count = counts.get(trait) ?? [trait, 0, 0];
      count[passed ? 1 : 2]++;
      counts.set(trait, count);
    }
  }
  return { ...spectrum, traits: [...counts.values()] };
}
