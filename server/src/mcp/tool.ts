import type { Ask } from "@headwater/analyzer";
import {
  type ExperimentJob,
  type ExperimentPlan,
  type ExperimentQuery,
  type Gap,
  isUnanalysed,
  type Review,
  type RunEvent,
  type RunExperiments,
  type RunSummary,
} from "@headwater/model";
import { z } from "zod";

export interface Experiments {
  plan(run: string, query: ExperimentQuery): Promise<ExperimentPlan>;
  start(run: string, query: ExperimentQuery): Promise<ExperimentJob>;
  list(run: string): Promise<RunExperiments>;
}

/** Where the tools get their answers: the service itself, or a client of it that can also read files. */
export interface Source {
  ask: Ask;
  /** Absent if the caller may not spend on the judge. */
  review?(run: string): Promise<Review>;
  /** Absent if the caller may not spend on them, or the server has no model to ask. */
  experiments?: Experiments;
  /** Each `id` is what `ask` takes to mean that run. A server never reads its own files for a caller. */
  runsInFile?(path: string): Promise<RunSummary[]>;
}

/** One line of the table that both transports serve. */
export interface Tool<Input extends z.ZodObject = z.ZodObject> {
  name: string;
  description: string;
  input: Input;
  /** It sends a run to a model. No other tool changes anything. */
  spends?: boolean;
  /** How to get the rest of a list that was cut. */
  forMore: string;
  answer(source: Source, input: z.infer<Input>): Promise<object>;
}

export function tool<Input extends z.ZodObject>(definition: Tool<Input>): Tool {
  return definition;
}

export const run = z.string().min(1).describe("A run's id, or one of its trace ids.");
export const eventName = z.union([z.int(), z.string()]).describe("A step's number, or an event's id or name.");
export const offset = z.int().min(0).optional().describe("Where to read on from, as `leftOut` says.");

export type Handle = string | number;

/** Answers name an event by its step number, which is shorter than its id and shows the order. */
export function handles(events: RunEvent[]): (id: string) => Handle {
  const steps = new Map(events.map(({ id, step }) => [id, step]));
  return (id) => steps.get(id) ?? id;
}

export function stepLine(
  event: Pick<RunEvent, "id" | "kind" | "name" | "status" | "preview"> & Partial<RunEvent>,
): object {
  const { id, step, kind, name, status, effect, recovered, preview, resultPreview, error, inferred } = event;
  return { step: step ?? id, kind, name, status, effect, recovered, preview, result: resultPreview, error, inferred };
}

export function runLine({ id, name, status, service, agent, task, headline, counts }: RunSummary): object {
  const line = { run: id, name, status, service, agent, task, headline };
  return isUnanalysed(line) ? line : { ...line, steps: counts.steps, findings: counts.findings };
}

export function gapLines(gaps: Gap[]): string[] {
  return gaps.map((gap) => gap.message);
}
