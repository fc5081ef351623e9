// What the routes and the MCP tool ask of a server's experiments.
import {
  type ExperimentJob,
  type ExperimentQuery,
  InputError,
  type PlannedExperiment,
  type RunExperiments,
} from "@headwater/model";
import { type Caller, nameOf } from "../access/caller.ts";
import { askRun } from "../ask-run.ts";
import type { Service } from "../service.ts";

export async function planExperiment(
  service: Service,
  run: string,
  query: ExperimentQuery,
): Promise<PlannedExperiment> {
  const model = service.experimenter?.terms.model;
  const { plan, request, events } = await askRun(service, run, { ask: "replay", query: { ...query, model } });
  const opening = request.messages.findIndex(({ role }) => role !== "system");
  const system = request.messages.slice(0, Math.max(0, opening)).map(({ content }) => content);
  const results = plan.sources.filter(({ event }) => request.messages[events.indexOf(event)]?.role === "tool");
  return { ...plan, system: system.join("\n\n") || null, results };
}

export async function startExperiment(
  { store, experimenter }: Service,
  caller: Caller,
  reference: string,
  query: ExperimentQuery,
): Promise<ExperimentJob> {
  const run = await store.resolveRun(reference);
  if (!experimenter)
    throw new InputError("This server has no model to ask. Start it with --replay-url and --replay-model.");
  return experimenter.start(store.project, run, query, nameOf(caller.actor));
}

export async function listExperiments(service: Service, reference: string): Promise<RunExperiments> {
  const { store, experimenter } = service;
  const { id } = await store.resolveRun(reference);
  // First, so that a job that is done has its result in the list.
  const jobs = structuredClone(experimenter?.jobsOf(store.project, id) ?? []);
  const stored = await askRun(service, reference, { ask: "experiments" });
  return { ...stored, jobs, replay: experimenter?.terms ?? null };
}
