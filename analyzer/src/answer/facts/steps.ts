import { cutText, type Finding, type StepFacts } from "@headwater/model";
import { flatMap, unique } from "../../common/collections.ts";
import { shortfallOf } from "../../link/actions/remainder.ts";
import { authorityOf, type Standing } from "../../link/authority/standing.ts";
import { linksOf } from "../../link/graph/graph.ts";
import type { Run } from "../../link/run.ts";
import { captionOf } from "../../link/to-run-event.ts";
import { onlyPastes } from "../../link/values/pasted.ts";
import type { Use } from "../../link/values/use.ts";
import { text } from "../../read/dialects/fields.ts";
import { isStrong } from "../../read/edge.ts";
import { type Event, hasRealTime, isAction } from "../../read/event.ts";
import { visitPayload } from "../../read/payloads.ts";
import { abridged } from "./abridged.ts";
import { findingsByEvent } from "./attention.ts";

/** Of a step's input, and again of its output. */
const SEARCHED_LENGTH = 100_000;

export function stepFacts(
  run: Run,
  steps: Event[],
  agentVersion: string | undefined,
  findings: Finding[],
): StepFacts[] {
  const faults = findingsByEvent(findings);
  const causesOf = causingSteps(run);
  return steps.map((event) => {
    const { name, preview, error, recovered } = captionOf(event);
    const standing = run.authority.standings.get(event);
    const timed = hasRealTime(event);
    return {
      event: event.id,
      step: event.step ?? 0,
      kind: event.kind,
      name,
      status: event.status,
      start: timed ? `${event.start}` : null,
      end: timed ? `${event.end}` : null,
      actor: event.actor,
      model: event.model,
      version: isAction(event) ? toolVersion(event, agentVersion) : undefined,
      preview,
      error,
      recovered,
      reads: (event.reads ?? []).concat(event.details?.validation?.checked ?? []),
      writes: event.writes ?? [],
      resourcesInferred: event.inferred?.includes("resources") ?? false,
      lease: leaseOf(event, standing),
      effect: effectOf(event, standing, faults.get(event.id)),
      values: valuesUsed(event, run.uses[event.index]),
      causes: causesOf(event),
      text: `${name}\n${wordsOf(event.input)}\n${wordsOf(event.output)}\n${wordsOf(event.error)}`,
    };
  });
}

function valuesUsed(event: Event, uses: Use[]): string[] {
  return unique(
    uses.map((use) => (use.value.type === "passage" || onlyPastes(event, uses, use) ? undefined : use.value.text)),
  );
}

const passesCausesOn = (event: Event): boolean => !event.step && event.causes.length > 0;

/** A path through a container or plumbing counts as one edge between the steps at its ends. */
function causingSteps(run: Run): (event: Event) => number[] {
  const through = new Map<Event, number[]>();
  const causesOf = (event: Event): number[] =>
    unique(flatMap(linksOf(run, event, "causes").filter(isStrong), ({ from }) => from.step ?? through.get(from) ?? []));
  for (const event of run.where(passesCausesOn)) through.set(event, causesOf(event));
  return causesOf;
}

function toolVersion({ span }: Event, agentVersion: string | undefined): string | undefined {
  return text(span.attributes["tool.version"]) ?? text(span.resource["service.version"]) ?? agentVersion;
}

function leaseOf(event: Event, standing: Standing | undefined): string | undefined {
  if (event.kind === "lease") return event.details?.lease?.id ?? event.id;
  return standing?.permission?.state === "standing" ? undefined : standing?.permission?.lease?.id;
}

function effectOf(event: Event, standing: Standing | undefined, findings?: Finding[]): StepFacts["effect"] {
  const { effect, details } = event;
  if (!effect) return undefined;
  const { target, idempotencyKey, deduplicated, sandbox } = details?.effect ?? {};
  return {
    basis: effect.basis,
    reversibility: effect.reversibility,
    arguments: event.input === undefined ? undefined : abridged(event.input),
    target,
    idempotencyKey,
    deduplicated,
    sandbox,
    shortfall: shortfallOf(event),
    findings: findings?.map(({ rule, check, severity, basis }) => ({ rule, check, severity, basis })),
    ...authorityOf(standing),
  };
}

/** Keys and values as they read, since JSON text may spell any script in escapes. */
function wordsOf(payload: Event["input"]): string {
  let words = "";
  const add = (word: unknown): void => {
    if (words.length < SEARCHED_LENGTH) words += `${word} `;
  };
  if (payload !== undefined) visitPayload(payload, add, add);
  return cutText(words, SEARCHED_LENGTH);
}
