import { canonicalJson, InputError, type Json, type JsonObject, plural } from "@headwater/model";
import { list, mapList, object, quote } from "../../fields.ts";
import { checkDepth } from "../../limits.ts";
import { readAtifStep } from "../../transcript/atif-step.ts";
import { countOf, fieldsOf, label, timeOf } from "../../transcript/loose-fields.ts";
import { transcriptsToRecords } from "../../transcript/to-records.ts";
import type { Input, Step, Transcript } from "../../transcript/transcript.ts";
import { itemsOf, readItem } from "../documents.ts";
import type { FileContext, Format } from "../format.ts";

/** Harbor gives a continuation its session's id, with this added. */
const CONTINUATION = /-cont-(\d+)$/;
/** Without a clock, this much room keeps each continuation's steps after the last one's. */
const STEPS_PER_FILE = 1_000_000;
const MAX_CONTINUATIONS = 100_000;

export const atif: Format = {
  name: "atif",
  description: "Harbor ATIF trajectories",
  whole: false,

  matches: (documents) =>
    itemsOf(documents).some(({ value }) => /^ATIF/i.test(label(fieldsOf(value).schema_version) ?? "")),

  read(documents, context) {
    const transcripts = itemsOf(documents).map((item) =>
      readItem(item, (value) => readTranscript(object(value) as JsonObject, context)),
    );
    if (transcripts.every(({ steps }) => steps?.length === 0)) throw new InputError("the trajectory holds no steps");
    return transcriptsToRecords(transcripts, context.limits);
  },
};

function readTranscript(trajectory: JsonObject, context: FileContext): Transcript {
  checkDepth(trajectory, context.limits);
  const agent = fieldsOf(trajectory.agent);
  const agents = new Map<string, Step[]>();
  const steps = readSteps(trajectory, "person", agents, context);
  checkTotals(trajectory, [steps, ...agents.values()].flat(), context);
  return {
    ...identityOf(trajectory),
    actor: label(agent.name),
    tools: agent.tool_definitions == null ? undefined : canonicalJson(agent.tool_definitions),
    steps,
    agents,
  };
}

/** Adds the trajectory's embedded sub-agents to `agents`. Their depth is bounded by the limit on nesting. */
function readSteps(
  trajectory: JsonObject,
  speaker: Input["role"],
  agents: Map<string, Step[]>,
  context: FileContext,
): Step[] {
  // An id need only be unique among one trajectory's sub-agents.
  const embedded = new Map(
    mapList(trajectory.subagent_trajectories, "subagent_trajectories", (item) => {
      const inner = object(item) as JsonObject;
      const steps = readSteps(inner, "agent", agents, context);
      const own = label(inner.trajectory_id);
      const id = own === undefined || agents.has(own) ? `${own}#${agents.size}` : own;
      agents.set(id, steps);
      return [own ?? id, { id, name: label(fieldsOf(inner.agent).name) }];
    }),
  );
  checkTimes(trajectory, context);
  const setting = { speaker, model: label(fieldsOf(trajectory.agent).model_name), embedded, warn: context.warn };
  return mapList(trajectory.steps, "steps", (step, index) =>
    readAtifStep(object(step) as JsonObject, index, setting),
  ).flat();
}

/**
 * Each file is a trace. A session id may be shared with sub-agents, so the opening request counts too. An id with no
 * digit in it is a placeholder that unrelated runs share, and then only the whole content tells them apart.
 */
function identityOf(trajectory: JsonObject): Pick<Transcript, "content" | "grows" | "runKey" | "stepsBefore"> {
  const agent = fieldsOf(trajectory.agent);
  const session = label(trajectory.session_id) ?? "";
  const own = label(trajectory.trajectory_id) ?? "";
  const steps = list(trajectory.steps, "steps") as JsonObject[];
  const stated = countOf(fieldsOf(agent.extra).continuation_index) ?? Number(CONTINUATION.exec(session)?.[1] ?? 0);
  const part = Math.min(
    Math.floor(stated) || Number(steps.some((step) => step.is_copied_context === true)),
    MAX_CONTINUATIONS,
  );
  const request = steps.find(({ source }) => source === "user")?.message ?? null;
  const opening: Json[] = [session.replace(CONTINUATION, ""), agent.name ?? null, request];
  const grows = /\d/.test(`${opening[0]}${own}`);
  const isChained = session !== "" && (part > 0 || trajectory.continued_trajectory_ref != null);
  return {
    content: grows ? ["atif", ...opening, own, part] : trajectory,
    grows,
    runKey: isChained ? opening : undefined,
    stepsBefore: part * STEPS_PER_FILE,
  };
}

function checkTotals({ final_metrics: totals }: JsonObject, steps: Step[], { warn }: FileContext): void {
  const stated = countOf(fieldsOf(totals).total_prompt_tokens) ?? 0;
  const found = steps.reduce((sum, step) => sum + ((step.kind === "reply" && step.usage?.input) || 0), 0);
  if (stated > found)
    warn(
      `final_metrics counts ${plural(stated, "input token")}, and the steps in this file only ${found.toLocaleString("en-US")}; the steps' figures are used`,
    );
}

function checkTimes({ steps }: JsonObject, { warn }: FileContext): void {
  const unread = mapList(steps, "steps", (step) => fieldsOf(step as Json).timestamp).filter(
    (time) => time != null && time !== "" && timeOf(time) === undefined,
  );
  if (unread.length === 0) return;
  const first = quote(label(unread[0]) ?? canonicalJson(unread[0]));
  warn(
    `${plural(unread.length, "timestamp")}, such as ${first}, could not be read, so times were invented; write them in ISO 8601, as in 2025-10-01T09:00:00Z`,
  );
}
