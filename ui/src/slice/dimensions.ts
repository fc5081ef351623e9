import type { RunEvent, SliceQuery } from "@headwater/model";

export interface Field {
  name: keyof SliceQuery;
  label: string;
  hint?: string;
  /** An `event` is given by its step number, name or id; a `list` with commas. */
  takes?: "event" | "list" | "tick";
  /** What one event offers as a suggestion. */
  offers?(event: RunEvent): (string | undefined)[];
}

const STEP = "step or name";

export const DIMENSIONS: Record<string, Field[]> = {
  Causal: [
    { name: "causes", label: "What led to", hint: STEP, takes: "event" },
    { name: "impact", label: "What followed from", hint: STEP, takes: "event" },
    { name: "minConfidence", label: "Least confidence", hint: "0 to 1" },
    { name: "context", label: "Follow context edges", takes: "tick" },
    { name: "declaredOnly", label: "No inferred edges", takes: "tick" },
  ],
  Counterfactual: [{ name: "without", label: "Without", hint: STEP, takes: "event" }],
  Time: [
    { name: "since", label: "Since", hint: "2h, or a date" },
    { name: "until", label: "Until", hint: "30m, or a date" },
  ],
  Task: [
    { name: "goal", label: "Goal", offers: ({ goal }) => [goal] },
    { name: "task", label: "Task", offers: ({ task }) => [task] },
    { name: "round", label: "Round", hint: "number" },
    { name: "attempt", label: "Attempt", hint: "number" },
    { name: "loop", label: "Loop", hint: "number" },
    { name: "inside", label: "Inside", hint: STEP, takes: "event" },
  ],
  Semantic: [
    { name: "kind", label: "Kinds", hint: "tool, approval", takes: "list", offers: ({ kind }) => [kind] },
    { name: "tool", label: "Tools", takes: "list", offers: ({ kind, name }) => (kind === "tool" ? [name] : []) },
    { name: "tag", label: "Tags", takes: "list", offers: ({ tags = [] }) => tags },
    { name: "text", label: "Text" },
  ],
  Authority: [
    {
      name: "authority",
      label: "Under",
      hint: "lease, approval or scope",
      offers: ({ kind, name, details }) => [
        details?.lease?.id,
        details?.effect?.scope,
        kind === "approval" || kind === "intent" ? name : undefined,
      ],
    },
  ],
  Resource: [
    {
      name: "resource",
      label: "Touching",
      hint: "file, record or URL",
      offers: ({ reads = [], writes = [] }) => [...reads, ...writes].map(({ id }) => id),
    },
  ],
  Subject: [
    {
      name: "subject",
      label: "Involving",
      hint: "person or agent",
      offers: ({ actor, role, details }) => [
        actor,
        role === "person" ? role : undefined,
        details?.approval?.by,
        details?.lease?.by,
        ...(details?.effect?.subjects ?? []),
      ],
    },
  ],
};
