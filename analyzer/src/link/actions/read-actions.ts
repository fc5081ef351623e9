import { ATTR, isObject, type JsonObject, type Policy, type Resource } from "@headwater/model";
import { unique } from "../../common/collections.ts";
import { fits } from "../../common/patterns.ts";
import { list, object, text } from "../../read/dialects/fields.ts";
import { type Event, isAction, markInferred } from "../../read/event.ts";
import { nameWords, textOf } from "../../read/payloads.ts";
import { type Access, accessOf } from "./access.ts";
import { failureInResult } from "./failure-in-result.ts";

const FOUND_NOTHING = /exit(?:ed with)?[ _]code\W{1,3}1\b/i;

/**
 * Works out what each action did, where the trace does not say: its effect, its resources, and how it ended.
 * Gives the names of the tools of which nothing shows whether they change the world.
 */
export function readActions(events: Event[], byPolicy: Policy["effects"] = {}): Set<string> {
  const unclassified = new Set<string>();
  const hints = toolHints(events);
  const rulings = Object.entries(byPolicy);
  for (const event of events) {
    const verdict = event.details?.validation?.verdict;
    if (verdict === "fail" || (event.kind === "outcome" && event.details?.outcome?.verdict === "bad"))
      event.status = "error";
    if (!isAction(event)) continue;
    const access = event.kind === "tool" ? accessOf(event) : { reads: [], writes: [] };
    const ruled = event.kind === "tool" ? rulings.find(([tool]) => fits(tool, event.name))?.[1] : undefined;
    if (ruled === undefined) event.effect = effectOf(event, access, hints.get(event.name));
    else if (ruled !== "none") event.effect = { basis: "policy", reason: "the policy says so", reversibility: ruled };
    event.target = event.details?.effect?.target ?? access.target;
    event.reads ??= event.details?.validation?.checked;
    if (!event.reads && !event.writes) inferResources(event, access);
    if (access.checks && !event.effect) {
      event.kind = "validation";
      markInferred(event, "kind");
    }
    const failure =
      verdict || reportsOthersFailures(event, access)
        ? undefined
        : failureInResult(event.output, access.fetches ?? false);
    // An agent that uses our SDK declares its effects.
    const isUnclear =
      event.kind === "tool" && !event.effect && !access.fetches && access.searches === undefined && ruled === undefined;
    if (
      isUnclear &&
      event.input !== undefined &&
      !hints.get(event.name)?.readOnlyHint &&
      !event.details?.effect &&
      event.span.attributes[ATTR.stream] === undefined
    )
      unclassified.add(event.name);
    if (access.searches && FOUND_NOTHING.test(textOf(event.output ?? event.error).slice(0, 400))) {
      if (event.status === "error") markInferred(event, "status");
      Object.assign(event, { status: "ok", error: undefined });
    } else if (failure !== undefined && event.status === "ok") {
      event.status = "error";
      markInferred(event, "status");
    }
    if (event.status === "error") event.error ??= failure;
  }
  return unclassified;
}

/** A log is full of errors that are not the reader's, and a tool that rejects something reports it as rejected. */
function reportsOthersFailures({ name, output }: Event, { fetches }: Access): boolean {
  const words = nameWords(name);
  if (fetches)
    return words.some((word) => /^logs?$/.test(word)) && typeof output === "string" && !/^\s*Error\b/.test(output);
  const status = isObject(output) ? `${output.status}`.toLowerCase() : "";
  return words.some((word) => /^(?:reject|declin|den[yi]|refus)/.test(word) && status.startsWith(word.slice(0, 3)));
}

function effectOf(event: Event, access: Access, hints: JsonObject = {}): Event["effect"] {
  const declared = event.details?.effect;
  const { reversibility = "unknown" } = declared ?? {};
  if (reversibility === "none") return undefined;
  if (declared || event.writes?.length) return { basis: "declared", reason: "the agent declared it", reversibility };
  const annotated = hints.readOnlyHint === false || hints.destructiveHint === true;
  const reason = annotated ? "the tool's annotations say that it writes" : access.change;
  if (!reason || hints.readOnlyHint === true) return undefined;
  markInferred(event, "effect");
  return { basis: "inferred", reason, reversibility };
}

function inferResources(event: Event, access: Access): void {
  const resources = (ids: string[]): Resource[] | undefined =>
    ids.length > 0 ? (ids.length > 1 ? unique(ids) : ids).map((id) => ({ id })) : undefined;
  event.reads = resources(access.reads);
  // A declared effect writes what it names, whatever its verb.
  event.writes = event.effect && resources(access.change ? access.writes : access.reads);
  if (event.reads || event.writes) markInferred(event, "resources");
}

/** MCP's tool annotations, by tool name. */
function toolHints(events: Event[]): Map<string | undefined, JsonObject> {
  const definitions = unique(events.map((event) => event.toolDefinitions))
    .flatMap(list)
    .filter(isObject);
  return new Map(definitions.map((tool) => [text(tool.name ?? object(tool.function).name), object(tool.annotations)]));
}
