import { userInfo } from "node:os";
import { Annotation, checked, FailureClass, InputError, NewAnnotation, runAndEvent } from "@headwater/model";
import { type Command, Option } from "commander";
import { callApi } from "../client.ts";
import { fraction, notEmpty, type ServerFlags, serverCommand } from "../options/common.ts";
import { annotationWords } from "../stories/annotations.ts";
import { namesFile, show } from "../subject.ts";

type AnnotateOptions = Partial<NewAnnotation> & ServerFlags;

export function annotateCommand(): Command {
  return serverCommand("annotate")
    .description("confirm or correct a run's cause, or add a note or a score")
    .argument("<run>", "a run's whole id on the server, or one of its trace ids")
    .argument("[event]", "a step's number, name or id (default: the whole run)")
    .option("--cause", "the failure began at the event; with no event, confirms the first suspect")
    .addOption(new Option("--class <class>", "what kind of cause it is").choices(FailureClass.options))
    .option("--note <text>", "a note")
    .option("--score <0..1>", "a score; on a run, 0 marks it as failed and 1 as good", fraction)
    .option("--by <name>", "who says so (default: your user name)", notEmpty)
    .action(async (name: string, given: string | undefined, { url, json, by, ...said }: AnnotateOptions) => {
      const { run, event } = runAndEvent(name, given);
      if (namesFile(run))
        throw new InputError(`Annotations are kept on a server. Import ${run}, and give its run's id.`);
      const body = JSON.stringify(checked(NewAnnotation, { ...said, event, by: by ?? userName() }, "annotation"));
      const path = `runs/${encodeURIComponent(run)}/annotations`;
      const annotation = await callApi(url, { path, body, reply: Annotation });
      const target = annotation.event && (event ? `event ${event}` : "the first suspect");
      await show(annotation, () => [[{ text: annotationWords(annotation, target) }]], { json });
    });
}

function userName(): string {
  try {
    return userInfo().username;
  } catch {
    throw new InputError("This user has no name. Give one with --by.");
  }
}
