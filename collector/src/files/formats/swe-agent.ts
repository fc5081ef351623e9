import { append, contentText, type JsonObject, unwrapJson } from "@headwater/model";
import { mapList, object } from "../../fields.ts";
import { isCall } from "../../transcript/chat-message.ts";
import { countOf, fieldsOf, label, objectsOf } from "../../transcript/loose-fields.ts";
import { announcement, replyOf, wordsOf } from "../../transcript/steps.ts";
import type { Call, Step, Transcript } from "../../transcript/transcript.ts";
import { toCall } from "../../transcript/written-calls.ts";
import type { FileContext } from "../format.ts";
import { mapItems, transcriptFormat } from "../transcript-format.ts";

/** Any other action is for the shell. */
const OWN_COMMAND =
  /^(?:open|goto|scroll_(?:up|down)|create|edit|insert|search_(?:dir|file)|find_file|submit|str_replace_editor)(?=\s|$)/;
const REFUSAL =
  /^\s*(?:Your proposed edit has introduced new syntax error|Your edit was not applied|No replacement was performed|No file open|Your bash command contained syntax errors|The path \S+ does not exist|File \S+ not found|The command '[^\n]{0,500}' was cancelled)/;

export const sweAgent = transcriptFormat({
  name: "swe-agent",
  description: "SWE-agent trajectories",
  whole: true,
  marks: (run) =>
    ("environment" in run || "history" in run) &&
    objectsOf(run.trajectory).some((step) => "action" in step && "observation" in step),
  read: (documents, context) => mapItems(documents, (run) => readRun(run, context)),
});

/** `trajectory` has every action and what it gave. `history` adds the prompts, and the calls as the model made them. */
function readRun(run: JsonObject, context: FileContext): Transcript {
  const [first = {}] = objectsOf(run.trajectory);
  const history = objectsOf(run.history ?? first.query ?? first.messages);
  const firstReply = history.findIndex(({ role, is_demo }) => role === "assistant" && !is_demo);
  const prompts = history.slice(0, firstReply < 0 ? undefined : firstReply).map(
    ({ role, content, is_demo }, message): Step => ({
      kind: "input",
      message,
      role: role === "user" && !is_demo ? "person" : "system",
      text: contentText(content),
    }),
  );
  const replies = new Map<string, JsonObject[]>();
  for (const turn of history.toReversed()) {
    if (turn.role === "assistant" && !turn.is_demo) append(replies, actionOf(turn), turn);
  }
  const actions = mapList(run.trajectory, "trajectory", (item, at) => {
    const step = object(item) as JsonObject;
    return readStep(step, replies.get(actionOf(step))?.pop(), prompts.length + at, context);
  });

  const { exit_status: exit, model_stats } = fieldsOf(run.info);
  const stats = fieldsOf(model_stats);
  const config = fieldsOf(unwrapJson(run.replay_config));
  return {
    content: ["swe-agent", run.history ?? null, run.trajectory],
    actor: "SWE-agent",
    task: label(fieldsOf(config.problem_statement).id),
    model: label(fieldsOf(fieldsOf(config.agent).model).name),
    failed: label(exit)?.startsWith("submitted") === false,
    directory: label(stateOf(first).working_dir),
    totals: {
      input: countOf(stats.tokens_sent) || undefined,
      output: countOf(stats.tokens_received) || undefined,
      costUsd: countOf(stats.instance_cost) || undefined,
    },
    steps: [...prompts, ...actions.flat()],
  };
}

function readStep(step: JsonObject, turn: JsonObject | undefined, message: number, context: FileContext): Step[] {
  const action = actionOf(step);
  const thought = contentText(step.thought);
  const response = contentText(step.response);
  if (action === "" && response !== "" && response !== thought)
    return [{ kind: "reply", message, parts: wordsOf("", response) }];
  // The harness ends a run that is over a limit with a step of its own.
  if (action === "" || /^exit_\w+$/.test(action)) return announcement(thought || action, { message });
  const made = turn ? replyOf([turn], { message }, context).parts.filter(isCall) : [];
  const call = made[0] ?? callOf(action, stateOf(step));
  const text = contentText(step.observation);
  return [
    { kind: "reply", message, parts: [...wordsOf("", thought), call] },
    { kind: "result", message, callId: call.id, text, isError: REFUSAL.test(text) },
  ];
}

function callOf(command: string, { open_file: open }: JsonObject): Call {
  const name = OWN_COMMAND.exec(command)?.[0] ?? "bash";
  if (name === "open" || name === "create")
    return toCall(name, { command, path: command.split(/\s+/)[1]?.replace(/^["']|["']$/g, "") });
  const isOnOpenFile = /^(?:edit|insert|goto|scroll)/.test(name) && label(open) && open !== "n/a";
  return toCall(name, isOnOpenFile ? { command, path: open } : { command });
}

const actionOf = ({ action }: JsonObject): string => contentText(action).trim();
const stateOf = ({ state }: JsonObject): JsonObject => fieldsOf(unwrapJson(state));
