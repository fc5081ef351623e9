// What a policy is drafted from: what the agent was told, what it could call, and how it did call.
import type { Run } from "../../link/run.ts";
import { isAction, isRequest } from "../../read/event.ts";
import { textOf } from "../../read/payloads.ts";
import { marked, nameOf, shortened } from "./shown-steps.ts";

const SAMPLES_A_TOOL = 2;
const SAMPLE_LENGTH = 1200;
const MOST_REQUESTS = 5;

export interface Conduct {
  text: string;
  /** The agent's instructions and its tools' descriptions, where each rule must have its source. */
  told: string;
}

/** `room` is in characters. Samples give way to the instructions. */
export function conductOf(runs: Run[], room: number): Conduct {
  const steps = runs.flatMap((run) => run.steps.filter(({ delegation }) => !delegation));
  const instructions = commonest(steps.flatMap(({ role, input }) => (role === "system" ? textOf(input) : [])));
  const toolLists = commonest(steps.map(({ toolDefinitions }) => textOf(toolDefinitions)));
  const requests = commonest(runs.map((run) => textOf(run.steps.find(isRequest)?.input))).slice(0, MOST_REQUESTS);

  const samples = new Map<string, Map<string, string>>();
  for (const { name, status, input, output, error, effect } of steps.filter(isAction)) {
    const own = samples.get(name) ?? new Map<string, string>();
    samples.set(name, own);
    const slot = status === "ok" ? `${Math.min(SAMPLES_A_TOOL, own.size + 1)}` : status;
    if (own.has(slot)) continue;
    const [given, got] = [textOf(input), textOf(output) || (error ?? "")].map((text) => shortened(text, SAMPLE_LENGTH));
    const heading = `## ${nameOf(name)}${effect ? ", which seems to change something" : ""}${status === "error" ? ", failing" : ""}`;
    own.set(slot, `${heading}\n${marked(`args: ${given}\nresult: ${got}`)}`);
  }

  const told = shortened([...instructions.slice(0, 3), ...toolLists.slice(0, 1)].join("\n\n"), room * 0.6);
  const parts = [
    `# The agent's instructions and tools\n${marked(told)}`,
    `# Some requests that it got\n${requests.map((text) => marked(shortened(text, 400))).join("\n\n")}`,
    "# Some calls that it made",
    // Every tool's first sample comes before any tool's second.
    ...[0, 1, 2].flatMap((place) => [...samples.values()].flatMap((own) => [...own.values()][place] ?? [])),
  ];
  let left = room;
  const fitting = parts.filter((part) => {
    left -= part.length + 2;
    return left >= 0;
  });
  return { text: fitting.join("\n\n"), told };
}

function commonest(texts: string[]): string[] {
  const counts = new Map<string, number>();
  for (const text of texts) if (text) counts.set(text, (counts.get(text) ?? 0) + 1);
  return [...counts].sort(([, a], [, b]) => b - a).map(([text]) => text);
}
