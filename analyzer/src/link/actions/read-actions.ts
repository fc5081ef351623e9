import { ATTR, isObject, type JsonObject, type Policy, type Resource } from "@headwater/model";
import { unique } from "../../common/collections.ts";
import { amend, type Stream } from "../../common/flow.ts";
import { fits } from "../../common/patterns.ts";
import { UndoableSet } from "../../common/undo.ts";
import { list, object, text } from "../../read/dialects/fields.ts";
import { type Event, isAction, markInferred } from "../../read/event.ts";
import { nameWords, textOf } from "../../read/payloads.ts";
import { subjectOf } from "../files/subject.ts";
import { type Folders, folderOf, followShell, noteFolder, resolved } from "../files/working-directory.ts";
import { readToolLists } from "../tool-lists.ts";
import { type Access, accessOf, runsCommand } from "./access.ts";
import { failureInCheck } from "./failure-in-check.ts";
import { failureInResult } from "./failure-in-result.ts";
import { memoriesOf } from "./memory.ts";
import { refusalOf } from "./refusal.ts";
import { verbOf } from "./verbs.ts";

/** Unlike `shipped` or `cancelled`, these are seldom the status of a record that was looked up. */
const ACKNOWLEDGES =
  /^(?:201 )?(?:created|submitted|saved|stored|updated|applied|recorded|logged|routed|queued|sent|posted|filed)[.!]?$/i;
const FOUND_NOTHING = /(?:exit(?:ed with)?|return)[ _]?code\W{1,3}1\b/i;

/**
 * Works out what each action did, where the trace does not say: its effect, its resources, and how it ended.
 * Gives the names of the tools of which nothing shows whether they change the world.
 */
export function readActions(events: Stream<Event>, byPolicy: Policy["effects"]): Set<string> {
  const unclassified = new UndoableSet<string>();
  const hints = toolHints(events);
  const rulings = Object.entries(byPolicy ?? {});
  const folders: Folders = { session: "", shell: "" };
  events.each((event) => {
    noteFolder(folders, event);
    const verdict = event.details?.validation?.verdict;
    if (verdict === "fail" || (event.kind === "outcome" && event.details?.outcome?.verdict === "bad"))
      amend(event, { status: "error" });
    if (event.kind === "memory" && !event.reads && !event.writes) nameMemories(event);
    if (!isAction(event)) return;

    const access: Access =
      event.kind === "tool" && !event.purpose ? accessOf(event) : { reads: [], writes: [], fetches: !!event.purpose };
    const folder = folderOf(folders, event, access);
    followShell(folders, event, access, folder);
    const byRule = event.kind === "tool" ? rulings.find(([tool]) => fits(tool, event.name))?.[1] : undefined;
    const ruled = event.madeEarlier ? "none" : byRule;
    const hint = hints.get(event.name);
    amend(event, {
      effect:
        ruled === undefined
          ? effectOf(event, access, hint)
          : ruled === "none"
            ? undefined
            : { basis: "policy", reason: "the policy says so", reversibility: ruled },
      target: event.details?.effect?.target ?? (access.target && resolved(folder, access.target)),
      subject: subjectOf(access, folder),
      reads: event.reads ?? event.details?.validation?.checked,
    });
    if (!event.reads && !event.writes) inferResources(event, access, folder);
    if (access.checks && !event.effect) {
      amend(event, { kind: "validation" });
      markInferred(event, "kind");
    }
    const isUnclear =
      event.kind === "tool" && !event.effect && !access.fetches && access.searches === undefined && ruled === undefined;
    // An agent that uses our SDK declares its effects.
    const isDeclared = event.details?.effect || event.span.attributes[ATTR.stream] !== undefined;
    if (isUnclear && event.input !== undefined && !hint?.readOnlyHint && !isDeclared) unclassified.add(event.name);
    readEnding(event, access);
  }, folders);
  return unclassified;
}

function nameMemories(event: Event): void {
  const writes = event.details?.memory?.operation === "write";
  const resources = memoriesOf(event, writes).map((id) => ({ id }));
  if (resources.length > 0) amend(event, writes ? { writes: resources } : { reads: resources });
}

function readEnding(event: Event, access: Access): void {
  const failure =
    event.details?.validation?.verdict || reportsOthersFailures(event, access) ? undefined : failureOf(event, access);
  if (access.searches && FOUND_NOTHING.test(textOf(event.output ?? event.error).slice(0, 400))) {
    if (event.status === "error") markInferred(event, "status");
    amend(event, { status: "ok", error: undefined });
  } else if (failure !== undefined && event.status === "ok") {
    amend(event, { status: "error" });
    markInferred(event, "status");
  }
  if (event.status === "error") amend(event, { error: event.error ?? failure });
}

function failureOf(event: Event, { checks, fetches = false }: Access): string | undefined {
  const { output, effect } = event;
  return (
    (checks ? failureInCheck(output) : undefined) ??
    failureInResult(output, fetches) ??
    (effect && event.status === "ok" && !runsCommand(event) ? refusalOf(event) : undefined)
  );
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
  const reason = annotated
    ? "the tool's annotations say that it writes"
    : (access.change ?? changeReported(event, access));
  if (!reason || hints.readOnlyHint === true) return undefined;
  markInferred(event, "effect");
  return { basis: "inferred", reason, reversibility };
}

/** Where its name tells nothing, a result that only acknowledges the call does: "routed", or `{"recorded": true}`. */
function changeReported(
  { kind, name, input, output }: Event,
  { fetches, checks, searches }: Access,
): string | undefined {
  if (kind !== "tool" || fetches || checks || searches !== undefined || !isObject(input) || verbOf(name))
    return undefined;
  const fields = isObject(output) && Object.keys(output).length <= 3 ? output : {};
  const flag = Object.keys(fields).find((key) => fields[key] === true);
  const word = typeof output === "string" ? output : (flag ?? textOf(fields.status ?? fields.state));
  return ACKNOWLEDGES.test(word) ? `its result says "${word}"` : undefined;
}

function inferResources(event: Event, access: Access, folder: string): void {
  const resources = (ids: string[]): Resource[] | undefined =>
    ids.length > 0 ? unique(ids.map((id) => resolved(folder, id))).map((id) => ({ id })) : undefined;
  // A declared effect writes what it names, whatever its verb.
  const writes = event.effect && resources(access.change ? access.writes : access.reads);
  const asWritten = [...access.reads, ...access.writes].filter((id) => id !== resolved(folder, id));
  amend(event, { reads: resources(access.reads), writes, asWritten: asWritten.length > 0 ? asWritten : undefined });
  if (event.reads || event.writes) markInferred(event, "resources");
}

/** MCP's tool annotations, by tool name. */
function toolHints(events: Stream<Event>): Map<string | undefined, JsonObject> {
  const hints = new Map<string | undefined, JsonObject>();
  readToolLists(events, [hints], (toolDefinitions) => {
    for (const { name, function: described, annotations } of list(toolDefinitions).filter(isObject)) {
      const tool = text(name ?? object(described).name);
      if (isObject(annotations)) hints.set(tool, annotations);
      else hints.delete(tool);
    }
  });
  return hints;
}
