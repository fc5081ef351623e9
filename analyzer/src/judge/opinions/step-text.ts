import type { Event } from "../../read/event.ts";
import { textOf } from "../../read/payloads.ts";

/** All that a step holds, as the judge is shown it. Its quotes are looked up in the same text. */
export function textOfStep({ kind, name, input, output, error, toolDefinitions }: Event): string {
  const labelled = (label: string, text: string): string => text && `${label}: ${text}`;
  const [given, got] = [textOf(input), textOf(output)];
  const failure = labelled("Error", error && !got.includes(error) ? error : "");
  const parts =
    kind === "model"
      ? [got, failure, labelled(TOOLS, textOf(toolDefinitions))]
      : kind === "input" || kind === "output"
        ? [given, got, failure]
        : [`${name} ${given}`.trimEnd(), labelled("Result", got), failure];
  return parts.filter(Boolean).join("\n");
}

const TOOLS = "Tools offered";

/** The same with no list of tools, which most model calls repeat. */
export const textWithoutTools = (event: Event): string => textOfStep({ ...event, toolDefinitions: undefined });
