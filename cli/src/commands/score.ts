import { checked, InputError, NewScore, runAndEvent, Score } from "@headwater/model";
import { type Command, InvalidArgumentError } from "commander";
import { callApi } from "../client.ts";
import { fraction, type ServerFlags, serverCommand } from "../options/common.ts";
import { scoreLine } from "../stories/annotations.ts";
import { namesFile, show } from "../subject.ts";

export function scoreCommand(): Command {
  return serverCommand("score")
    .description("add an outcome or a named score, such as a thumbs-down or an evaluator's result")
    .argument("<run>", "a run's whole id on the server, or one of its trace ids")
    .argument("[event]", "a step's number, name or id (default: the whole run)")
    .option("--name <name>", "what was measured", "outcome")
    .option("--score <score>", "from 0, the worst, to 1; or true or false", ownScale)
    .option("--value <number>", "a number on any other scale, which is never taken to be low", anyNumber)
    .option("--label <label>", "the result in a word, such as pass, fail or thumbs_down")
    .option("--explanation <text>", "why")
    .action(async (name: string, given: string | undefined, { url, json, ...said }: NewScore & ServerFlags) => {
      const { run, event } = runAndEvent(name, given);
      if (namesFile(run)) throw new InputError(`Scores are kept on a server. Import ${run}, and give its run's id.`);
      const body = JSON.stringify(checked(NewScore, { ...said, event }, "score"));
      const score = await callApi(url, { path: `runs/${encodeURIComponent(run)}/scores`, body, reply: Score });
      await show(score, () => [[{ text: scoreLine(score, score.event && `event ${event}`) }]], { json });
    });
}

const ownScale = (text: string): number | boolean => (/^(true|false)$/.test(text) ? text === "true" : fraction(text));

function anyNumber(text: string): number {
  if (text.trim() === "" || !Number.isFinite(Number(text))) throw new InvalidArgumentError("Give a number.");
  return Number(text);
}
