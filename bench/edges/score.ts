import { analyze } from "@headwater/analyzer";
import type { Report, RunEvent } from "@headwater/model";
import { generate } from "./generate.ts";
import { stepKey, type TrueEdge } from "./recording.ts";

export interface Tally {
  /** Given and true; given and false; true and not given. */
  right: number;
  wrong: number;
  missed: number;
}

export const INFERRED = "all inferred";
export const CHAIN = "previous step";
export const MADE_UP = "made-up arguments";

const pairOf = ({ from, to }: TrueEdge): string => `${from} > ${to}`;
const keyOf = (edge: TrueEdge): string => `${pairOf(edge)} ${edge.kind}`;
const isStructural = ({ kind }: TrueEdge): boolean => kind === "requested" || kind === "prompted";

export const precision = ({ right, wrong }: Tally): number => right / (right + wrong);
export const recall = ({ right, missed }: Tally): number => right / (right + missed);

/** Scores the runs of `count` seeds from `first`. An edge is right if both of its ends and its kind are. */
export function score(first: number, count: number, onMistake?: (line: string) => void): Map<string, Tally> {
  const tallies = new Map<string, Tally>();
  const add = (row: string, outcome: keyof Tally): void => {
    const tally = tallies.get(row) ?? { right: 0, wrong: 0, missed: 0 };
    tally[outcome]++;
    tallies.set(row, tally);
  };

  for (let seed = first; seed < first + count; seed++) {
    const { records, edges, argumentsOfEffects } = generate(seed);
    const report = analyze("run", records).report();
    const keys = stepKeys(report);
    const events = new Map(report.events.map((event) => [keys.get(event.id), event]));
    const mistake = (what: string, ...steps: string[]): void =>
      onMistake?.(`seed ${seed}: ${what}: ${steps.map((step) => describe(events.get(step))).join(" → ")}`);
    const given = report.edges
      // The generator knows what passed between steps, and not what a decision rested on.
      .filter(({ kind }) => kind !== "context" && kind !== "grounds")
      .map((edge) => ({ ...edge, from: keys.get(edge.from) ?? edge.from, to: keys.get(edge.to) ?? edge.to }));
    const [givenKeys, trueKeys] = [given, edges].map((list) => new Set(list.map(keyOf)));
    const rowsOf = (edge: TrueEdge): string[] => (isStructural(edge) ? [edge.kind] : [INFERRED, edge.kind]);

    for (const edge of distinct(edges, keyOf)) {
      const found = givenKeys.has(keyOf(edge));
      for (const row of rowsOf(edge)) add(row, found ? "right" : "missed");
      if (!found) mistake(`missed ${edge.kind} ${edge.type ?? ""}`, edge.from, edge.to);
    }
    for (const edge of given.filter((edge) => !trueKeys.has(keyOf(edge)))) {
      for (const row of rowsOf(edge)) add(row, "wrong");
      mistake(
        `false ${edge.kind} ${JSON.stringify(edge.evidence?.map(({ value }) => value) ?? [])}`,
        edge.from,
        edge.to,
      );
    }

    // One edge can carry several values and hide the loss of one, so a type is scored only where it stands alone.
    const typesOf = new Map<string, Set<TrueEdge["type"]>>();
    for (const edge of edges) typesOf.set(keyOf(edge), (typesOf.get(keyOf(edge)) ?? new Set()).add(edge.type));
    for (const [key, [type, ...others]] of typesOf) {
      if (type && others.length === 0) add(`value: ${type}`, givenKeys.has(key) ? "right" : "missed");
    }

    // The rule names no kind, so any will do, and it is not charged for what message structure explains.
    const steps = report.events.filter(({ step }) => step).map(({ id }) => keys.get(id));
    const chain = new Set(steps.slice(1).map((step, at) => `${steps[at]} > ${step}`));
    const truePairs = new Set(edges.map(pairOf));
    for (const edge of distinct(
      edges.filter((edge) => !isStructural(edge)),
      keyOf,
    ))
      add(CHAIN, chain.has(pairOf(edge)) ? "right" : "missed");
    for (const pair of chain) if (!truePairs.has(pair)) add(CHAIN, "wrong");

    for (const { step, path, madeUp } of argumentsOfEffects) {
      const effect = report.effects.find(({ event }) => keys.get(event) === step);
      const argument = effect?.arguments.find((argument) => argument.path === path);
      const flagged = argument?.grounding === "ungrounded";
      if (flagged || madeUp) add(MADE_UP, flagged ? (madeUp ? "right" : "wrong") : "missed");
      if (flagged !== madeUp)
        mistake(
          `${madeUp ? "made-up" : "grounded"} ${path} is ${argument?.grounding} ${argument?.derivation?.expression ?? ""}`,
          step,
        );
    }
  }
  return tallies;
}

function stepKeys({ events }: Report): Map<string, string> {
  const places = new Map<string, number>();
  return new Map(
    events.map(({ id, kind, role, source }) => {
      const sort = kind === "validation" ? "tool" : role === "system" ? role : kind;
      const place = places.get(source.spanId + sort) ?? 0;
      places.set(source.spanId + sort, place + 1);
      return [id, stepKey(source.spanId, sort, place)];
    }),
  );
}

function distinct<T>(values: T[], keyOf: (value: T) => string): Iterable<T> {
  return new Map(values.map((value) => [keyOf(value), value])).values();
}

function describe(event: RunEvent | undefined): string {
  return event ? `${event.step} ${event.name} ${JSON.stringify([event.preview, event.resultPreview])}` : "no such step";
}
