import { randomUUID } from "node:crypto";
import { context, isSpanContextValid, trace } from "@opentelemetry/api";
import type { Run, RunStatus, Step } from "../api.ts";
import { link, originOf, remember, resolve } from "../causes.ts";
import { guard, warnOnce } from "../guard.ts";
import type { OpenStep, StepSpec } from "../open-step.ts";
import type { ResumeOptions, RunOptions } from "../options.ts";
import type { Pipeline } from "../pipeline.ts";
import { Recent } from "../recent.ts";
import { currentStep, mark, record } from "../record.ts";
import { newStream, type Stream } from "../stream.ts";
import { fromToken, toToken } from "../token.ts";
import { vocabulary } from "./index.ts";
import { intent } from "./revisions.ts";
import { named } from "./values.ts";
import { suspension } from "./waits.ts";

const HEARTBEAT_MS = 30_000;

const fitsUrl = (id: string): boolean => id !== "." && id !== ".." && id.length <= 200;

/** One trace belongs to one run. These are the run ids of the application's traces that have one. */
const traceOwners = new Recent<string>(10_000);

interface Agent {
  pipeline: Pipeline;
  url: string;
  version: string | undefined;
}

/** How this process's share of a run begins. */
interface Beginning {
  options: RunOptions;
  carried: Partial<Stream>;
  firstStep?: () => StepSpec;
}

export function run<T>(agent: Agent, given: string | RunOptions, body: (run: Run) => T): T {
  const id = guard("a run's id", () => `${named(given).id ?? ""}`.toWellFormed()) || randomUUID();
  const begin = (): Beginning => {
    const options = named(given);
    const contract = options.intent;
    return { options, carried: { completion: 0 }, firstStep: contract && (() => intent(contract, { by: "human" })) };
  };
  return share(agent, id, begin, body);
}

export function resume<T>(agent: Agent, given: string | ResumeOptions, body: (run: Run) => T): T {
  const options = guard("a resume", () => (typeof given === "string" ? { token: given } : { ...given }));
  const {
    token,
    name = "resume",
    checkpoint,
    reobserved,
    revalidated,
    spent,
    ...rest
  }: Partial<ResumeOptions> = options ?? {};
  const from = fromToken(token);
  if (!from) warnOnce("token", "could not read the token to resume from, so a new run begins");
  const begin = (): Beginning => ({
    options: { ...rest, name },
    carried: { spent: spent && { ...spent }, ...(from && { versions: from.versions }) },
    firstStep: () => ({
      kind: "resume",
      name: "resume",
      details: { resume: { checkpoint, reobserved, revalidated } },
      links: from && [link(from, "lineage", "resumes")],
    }),
  });
  return share(agent, from?.runId ?? randomUUID(), begin, body);
}

function share<T>({ pipeline, url, version }: Agent, id: string, begin: () => Beginning, body: (run: Run) => T): T {
  let status: RunStatus | undefined;
  let parting: "waiting" | "handed-off" | undefined;

  const end = (step: OpenStep, fallback: RunStatus | "waiting"): void =>
    step.set({ details: { run: { status: status ?? fallback } } });
  const describe = (): StepSpec => {
    const { options, carried, firstStep } = begin();
    const { name, rerunOf, budget } = options;
    const outer = trace.getSpanContext(context.active());
    const root = outer !== undefined && isSpanContextValid(outer) && !claimTrace(outer.traceId, id);
    return {
      kind: "run",
      name,
      stream: newStream({ runId: id, budget, ...carried }),
      root,
      details: { run: { version, rerunOf }, budget: { limit: budget } },
      links: root ? [{ context: outer }] : [],
      common: options,
      announce: true,
      heartbeatMs: HEARTBEAT_MS,
      onStart: () => firstStep && mark(pipeline, firstStep),
      onResult: (step) => {
        if (status === "failed") step.fail("run_failed", "The agent marked the run as failed.");
        end(step, parting ?? "completed");
      },
      onError: (step, error) => end(step, Object(error).name === "AbortError" ? "cancelled" : "failed"),
    };
  };

  const handle = (step: Step): Run => {
    const inside = context.active();
    // A callback from a queue or an emitter may have lost the async context. The run's own methods restore it.
    const enter = <R>(work: () => R): R => (currentStep()?.origin.runId === id ? work() : context.with(inside, work));
    const part = (how: typeof parting, describe: () => StepSpec): string => {
      parting = how;
      // Even if that step could not be recorded, the run must be able to go on.
      return enter(() => mark(pipeline, describe)).token || step.token;
    };
    const handle: Run = {
      ...vocabulary(pipeline, enter),
      id,
      url: `${url}/runs/${encodeURIComponent(fitsUrl(id) ? id : (originOf(step)?.span.traceId ?? id))}`,
      dependsOn: step.dependsOn,
      get token() {
        return step.token;
      },
      tokenOf: (cause) => {
        const origin = resolve(cause);
        if (!origin) warnOnce("token of", "gave the run's token for a value that names no step");
        return origin ? toToken(origin) : step.token;
      },
      suspend: (options) => part("waiting", () => suspension(named(options))),
      handoff: (options) =>
        part("handed-off", () => {
          const { to, passed, ...common } = options;
          return { kind: "handoff", name: to, details: { handoff: { to, passed } }, common };
        }),
      setStatus: (ending) => {
        status = ending;
      },
    };
    const origin = originOf(step);
    if (origin) remember(handle, origin);
    return handle;
  };

  return record(pipeline, describe, (step) => body(handle(step)));
}

/** False if another run has the trace. */
function claimTrace(traceId: string, runId: string): boolean {
  const around = currentStep()?.origin;
  const owner = (around?.span.traceId === traceId ? around.runId : undefined) ?? traceOwners.get(traceId) ?? runId;
  traceOwners.set(traceId, owner);
  return owner === runId;
}
