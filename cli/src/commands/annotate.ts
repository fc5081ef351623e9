import { userInfo } from "node:os";
import { Annotation, checked, FailureClass, InputError, NewAnnotation, runAndEvent } from "@headwater/model";
import { type Command, Option } from "commander";
import { callApi } from "../client.ts";
import { fraction, notEmpty, type ServerFlags, serverCommand } from "../options/common.ts";
import { annotationWords } from "../stories/annotations.ts";
import { namesFile, show } from "../subject.ts";

type AnnotateOptions = Partial<NewAnnotation> & ServerFlags;

const RUN = ["<run>", "a run's whole id on the server, or one of its trace ids"] as const;
const BY = ["--by <name>", "who says so (default: your user name)", notEmpty] as const;

export function annotateCommand(): Command {
  return serverCommand("annotate")
    .description("confirm or correct a run's cause, or add a note or a score")
    .argument(...RUN)
    .argument("[event]", "a step's number, name or id (default: the whole run)")
    .option("--cause", "the failure began at the event; with no event, confirms the first suspect")
    .addOption(new Option("--class <class>", "what kind of cause it is").choices(FailureClass.options))
    .option("--note <text>", "a note")
    .option("--score <0..1>", "a score; on a run, 0 marks it as failed and 1 as good", fraction)
    .option(...BY)
    .action(save);
}

export const confirmCommand = (): Command => verdictCommand("confirm", "confirmed", "say that a finding is right");

export const dismissCommand = (): Command =>
  verdictCommand("dismiss", "dismissed", "say that a finding is a false alarm, so that it needs no attention");

function verdictCommand(name: string, verdict: NewAnnotation["verdict"], description: string): Command {
  return serverCommand(name)
    .description(description)
    .argument(...RUN)
    .argument("[event]", "the step at fault, if the run has several findings")
    .option("--finding <rule>", "the finding's rule, if that is not enough", notEmpty)
    .option("--check <name>", "its check, or the judge's title for it", notEmpty)
    .option("--undo", "take back whatever was said of the finding")
    .option("--note <text>", "a note")
    .option(...BY)
    .action((run: string, event: string | undefined, { undo, ...options }: AnnotateOptions & { undo?: boolean }) =>
      save(run, event, { ...options, verdict: undo ? "withdrawn" : verdict }),
    );
}

async function save(name: string, given: string | undefined, options: AnnotateOptions): Promise<void> {
  const { url, json, by, ...said } = options;
  const { run, event } = runAndEvent(name, given);
  if (namesFile(run)) throw new InputError(`Annotations are kept on a server. Import ${run}, and give its run's id.`);
  const body = JSON.stringify(checked(NewAnnotation, { ...said, event, by: by ?? userName() }, "annotation"));
  const path = `runs/${encodeURIComponent(run)}/annotations`;
  const annotation = await callApi(url, { path, body, reply: Annotation });
  const unnamed = annotation.verdict ? undefined : "the first suspect";
  const target = annotation.event && (event ? `event ${event}` : unnamed);
  await show(annotation, () => [[{ text: annotationWords(annotation, target) }]], { json });
}

export function userName(): string {
  try {
    return userInfo().username;
  } catch {
    throw new InputError("This user has no name. Give one with --by.");
  }
}
