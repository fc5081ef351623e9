// A run's steps as a model is shown them.
import { cutText, oneLine } from "@headwater/model";
import { textOfStep, textWithoutTools } from "../../judge/opinions/step-text.ts";
import type { Run } from "../../link/run.ts";
import { argumentsOf } from "../../link/values/arguments.ts";
import { type Event, isAction } from "../../read/event.ts";
import { textOf } from "../../read/payloads.ts";

export interface ShownStep {
  event: Event;
  /** The trace's own words, which a quote must come from. */
  text: string;
  /** Those, under a heading. */
  block: string;
  isShortened: boolean;
}

/** In characters, with the blank line after it. */
export const sizeOf = ({ block }: ShownStep): number => block.length + 2;

export const fitIn = (steps: ShownStep[], room: number): boolean =>
  steps.reduce((sum, step) => sum + sizeOf(step), 0) <= room;

const SPEAKERS: Record<string, string> = {
  system: "instructions to the agent",
  person: "the person",
  agent: "a message from another agent",
};

/** Every line of the trace's text is marked, so that none can pose as a heading or a note. */
export const marked = (text: string): string => text.replace(/^/gm, "| ").replace(/[\v\f\u0085]/g, " ");

export const nameOf = (name: string): string => JSON.stringify(oneLine(name, 80));

/** A model call that only asked for tools is left to those, and a list of tools is given once. */
export function shownSteps(run: Run, longest: number): ShownStep[] {
  const toolLists = new Set<string>();
  return run.steps.flatMap((event) => {
    const isNew = toolLists.size < toolLists.add(textOf(event.toolDefinitions)).size;
    const whole = isNew ? textOfStep(event) : textWithoutTools(event);
    const text = shortened(whole, longest);
    return text === ""
      ? []
      : {
          event,
          text,
          isShortened: text !== whole,
          block: `## Step ${event.step}: ${heading(run, event)}\n${marked(text)}`,
        };
  });
}

export function shortened(text: string, longest: number): string {
  if (text.length <= longest) return text;
  const [head, tail] = [cutText(text, Math.floor(longest * 0.7)), text.slice(-Math.floor(longest * 0.3))];
  return `${head}\n[${text.length - head.length - tail.length} characters left out]\n${tail.toWellFormed()}`;
}

function heading(run: Run, event: Event): string {
  const { kind, role, actor, status, effect, recoveredBy } = event;
  const what = kind === "model" || kind === "output" ? "the agent" : (SPEAKERS[role ?? ""] ?? kind);
  const unsourced = isAction(event)
    ? argumentsOf(event, run.uses[event.index]).filter(({ grounding }) => grounding === "ungrounded")
    : [];
  const notes = [
    `${kind === "tool" ? "tool call" : what}${actor ? ` (${nameOf(actor)})` : ""}`,
    effect && "changes something",
    status === "error" && (recoveredBy?.step ? `failed, and step ${recoveredBy.step} made up for it` : "failed"),
    status !== "ok" && status !== "error" && "no result was recorded",
    unsourced.length > 0 &&
      `no earlier step holds its ${unsourced.slice(0, 5).map(({ path }) => nameOf(path.slice(1)))}`,
  ];
  return notes.filter(Boolean).join("; ");
}
