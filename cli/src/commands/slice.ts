import type { SliceQuery } from "@headwater/model";
import { type Command, InvalidArgumentError } from "commander";
import { sliceStory } from "../stories/slice.ts";
import { openSubject, type SubjectOptions, show, subjectCommand } from "../subject.ts";

type SliceOptions = SubjectOptions & Pick<SliceQuery, "context" | "minConfidence" | "declaredOnly"> & { from?: string };

export function sliceCommand(): Command {
  return withEdgeOptions(subjectCommand("slice"))
    .description("list the steps that led to a step")
    .argument("[event]", "a step's number, name or id (default: the failure, or else the last effect)")
    .option("--from <event>", "only the paths from this earlier step")
    .action((name: string, causes: string | undefined, options: SliceOptions) =>
      showSlice(name, { causes, impact: options.from }, options),
    );
}

export function impactCommand(): Command {
  return withEdgeOptions(subjectCommand("impact"))
    .description("list the steps that a step led to")
    .argument("<event>", "a step's number, name or id")
    .action((name: string, impact: string, options: SliceOptions) => showSlice(name, { impact }, options));
}

function withEdgeOptions(command: Command): Command {
  return command
    .option("--context", "also follow what a model merely saw")
    .option("--declared-only", "leave out inferred dependencies")
    .option("--min-confidence <0..1>", "leave out dependencies that are less sure than this", confidence);
}

function confidence(text: string): number {
  if (/^\d*\.?\d+$/.test(text) && Number(text) <= 1) return Number(text);
  throw new InvalidArgumentError("Give a number from 0 to 1, such as 0.8.");
}

async function showSlice(name: string, ends: SliceQuery, options: SliceOptions): Promise<void> {
  const { context, minConfidence, declaredOnly } = options;
  const subject = await openSubject(name, options);
  const slice = await subject.ask({ ask: "slice", query: { ...ends, context, minConfidence, declaredOnly } });
  await show(slice, () => sliceStory(slice, subject), options);
}
