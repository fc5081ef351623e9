import {
  contentText,
  isObject,
  type Json,
  type JsonObject,
  openResponse,
  responseUsage,
  unwrapJson,
} from "@headwater/model";
import { mapList, object } from "../../fields.ts";
import { isCall } from "../../transcript/chat-message.ts";
import { countOf, epochTimeOf, fieldsOf, label, objectsOf } from "../../transcript/loose-fields.ts";
import { announcement, type Place, replyOf } from "../../transcript/steps.ts";
import type { Call, Reply, Step, Transcript } from "../../transcript/transcript.ts";
import { textIn, toCall } from "../../transcript/written-calls.ts";
import type { FileContext } from "../format.ts";
import { mapItems, transcriptFormat } from "../transcript-format.ts";

const COMMAND_FENCE = /```(?:bash|mswea_bash_command)[ \t]*\r?\n/;
const RETURN_CODE = /<returncode>(-?\d+)<\/returncode>/;
const FROM_PERSON = /^(?:The user added a new task|Interrupted by user|Commands? not executed\. The user rejected)/;
const NOT_FINISHED = /^(?:Commands? not executed|The last command <command>)/;

export const miniSweAgent = transcriptFormat({
  name: "mini-swe-agent",
  description: "mini-swe-agent trajectories",
  whole: true,
  marks: (run) =>
    label(run.trajectory_format)?.startsWith("mini-swe-agent") || objectsOf(run.messages ?? [run]).some(isOutput),

  read(documents, context) {
    // The first versions save only the list of messages.
    const messages = mapItems(documents, (item) => item);
    if (messages.some((item) => "role" in item)) return [readRun({ messages }, context)];
    return mapItems(documents, (run) => readRun(run, context));
  },
});

function isOutput({ role, content }: JsonObject): boolean {
  return role === "user" && label(objectsOf(content)[0]?.text ?? content)?.startsWith("<returncode>") === true;
}

function readRun(run: JsonObject, context: FileContext): Transcript {
  const { exit_status: exit, model_stats, config } = fieldsOf(run.info);
  const thread = new Thread(context);
  const steps = mapList(run.messages, "messages", (turn, at) => thread.read(object(turn) as JsonObject, at));
  return {
    content: ["mini-swe-agent", run.messages ?? null],
    actor: "mini-swe-agent",
    task: label(run.instance_id),
    model: label(fieldsOf(fieldsOf(config).model).model_name),
    failed: label(exit) !== undefined && exit !== "Submitted",
    directory: label(fieldsOf(fieldsOf(config).environment).cwd),
    totals: { costUsd: countOf(fieldsOf(model_stats).instance_cost) || undefined },
    steps: steps.flat(),
  };
}

/** After the task, a message in the user's voice is a command's output or the harness's, unless it says otherwise. */
class Thread {
  private waiting: Call[] = [];
  private hasTask = false;

  constructor(private readonly context: FileContext) {}

  read(turn: JsonObject, message: number): Step[] {
    const extra = fieldsOf(turn.extra);
    const place = { message, time: epochTimeOf(extra.timestamp ?? turn.timestamp) };
    if (turn.role === "assistant" || turn.object === "response") return [this.readReply(turn, extra, place)];
    const text = contentText(turn.content ?? turn.output);
    if (turn.role === "exit") {
      if (extra.exit_status === "Submitted") return this.answer(turn, text, place);
      return announcement(text || contentText(extra.exit_status), place);
    }
    const said = (role: "person" | "system"): Step => ({ kind: "input", ...place, role, text });
    if (turn.role === "system") return [said("system")];
    if (extra.interrupt_type === "FormatError") return [...this.rejectedReply(extra, place), said("system")];
    const isTyped = !this.hasTask || FROM_PERSON.test(text) || label(extra.interrupt_type)?.startsWith("User");
    this.hasTask = true;
    if (isTyped) return [...(NOT_FINISHED.test(text) ? this.answer(turn, text, place) : []), said("person")];
    return this.waiting.length > 0 ? this.answer(turn, text, place) : [said("system")];
  }

  private readReply(turn: JsonObject, extra: JsonObject, place: Place): Reply {
    const reply = this.billed(turn, extra.response ?? turn, extra, place);
    if (!reply.parts.some(isCall)) {
      const listed = objectsOf(extra.actions).map(({ command }) => command);
      for (const command of "actions" in extra ? listed : commandIn(textIn(reply)))
        reply.parts.push(toCall("bash", { command }));
    }
    this.waiting = reply.parts.filter(isCall).reverse();
    return reply;
  }

  /** A reply that broke the format is kept only inside the complaint about it. None of its calls ran. */
  private rejectedReply(extra: JsonObject, place: Place): Reply[] {
    const { response, model_response: content } = extra;
    if (!isObject(response) && content === undefined) return [];
    const reply = this.billed(isObject(response) ? response : { role: "assistant", content }, response, extra, place);
    return [{ ...reply, parts: reply.parts.filter((part) => !isCall(part)) }];
  }

  private billed(said: Json, response: Json, extra: JsonObject, place: Place): Reply {
    const usage = responseUsage(response);
    usage.costUsd = countOf(extra.cost) || usage.costUsd;
    const reply = replyOf([openResponse(said)].flat(), place, this.context);
    return { ...reply, model: label(fieldsOf(response).model), usage };
  }

  private answer(turn: JsonObject, text: string, place: Place): Step[] {
    const call = this.waiting.pop();
    if (!call) return [];
    const code =
      fieldsOf(turn.extra).returncode ?? RETURN_CODE.exec(text)?.[1] ?? fieldsOf(unwrapJson(text)).returncode;
    const isError = code == null ? NOT_FINISHED.test(text) : Number(code) !== 0;
    return [{ kind: "result", ...place, callId: label(turn.tool_call_id ?? turn.call_id) ?? call.id, text, isError }];
  }
}

/** The harness runs a reply's command only if there is just one. */
function commandIn(text: string): string[] {
  const [, block, another] = text.split(COMMAND_FENCE);
  return block?.includes("\n```") && another === undefined ? [block.split("\n```")[0].trim()] : [];
}
