// What the agent learns, believes and keeps.
import { ATTR } from "@headwater/model/attributes";
import { linksTo } from "../causes.ts";
import type { StepSpec } from "../open-step.ts";
import type { CheckpointOptions, ClaimOptions, MemoryOptions, RecallOptions, WorldOptions } from "../options.ts";
import { isoTime, resourceList } from "./values.ts";

export function world(name: string, payload: unknown, options: WorldOptions = {}): StepSpec {
  const { source, occurredAt, writes, ...common } = options;
  return {
    kind: "world",
    name,
    attributes: { [ATTR.writes]: resourceList(writes) },
    content: { [ATTR.output]: payload },
    details: { world: { source, occurredAt: isoTime(occurredAt) } },
    common,
  };
}

export function claim(statement: string, options: ClaimOptions = {}): StepSpec {
  const { type, confidence, supportedBy, opposedBy, refutes, ...common } = options;
  return {
    kind: "claim",
    name: "claim",
    content: { [ATTR.input]: statement },
    details: { claim: { type, confidence } },
    links: [
      ...linksTo(supportedBy, "evidence", "supports"),
      ...linksTo(opposedBy, "evidence", "opposes"),
      ...linksTo(refutes, "evidence", "refutes"),
    ],
    common,
  };
}

export function memoryWrite(key: string, value: unknown, { scope, source, ...common }: MemoryOptions = {}): StepSpec {
  const details = { memory: { operation: "write" as const, key, scope, source } };
  return { kind: "memory", name: key, content: { [ATTR.input]: value }, details, common };
}

export function memoryRead(key: string, { scope, source, writtenAt, ...common }: RecallOptions = {}): StepSpec {
  return {
    kind: "memory",
    name: key,
    details: { memory: { operation: "read", key, scope, source, writtenAt: isoTime(writtenAt) } },
    common,
    instant: true,
    onResult: (step, value) => step.set({ content: { [ATTR.output]: value } }),
  };
}

export function checkpoint(
  id: string,
  { id: name = "checkpoint", saved, trusted, ...common }: CheckpointOptions,
): StepSpec {
  return { kind: "checkpoint", name, details: { checkpoint: { id, saved, trusted } }, common };
}
