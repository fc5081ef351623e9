import { contentText, type JsonObject, readUsage } from "@headwater/model";
import { mapList, object } from "../../fields.ts";
import { readMessage } from "../../transcript/chat-message.ts";
import { countOf, fieldsOf, label, objectsOf, scoreOf, timeOf } from "../../transcript/loose-fields.ts";
import { replyOf } from "../../transcript/steps.ts";
import type { Step, Transcript } from "../../transcript/transcript.ts";
import type { FileContext } from "../format.ts";
import { mapItems, transcriptFormat } from "../transcript-format.ts";

/** `tasks`, and all of `reward_info` but the reward, hold the expected answers. They are never read. */
export const tau2 = transcriptFormat({
  name: "tau2",
  description: "tau2-bench results",
  whole: true,
  marks: (item) => isSimulation(item) || objectsOf(item.simulations).some(isSimulation),
  read: (documents, context) =>
    mapItems(documents, (item) =>
      isSimulation(item)
        ? readSimulation(item, {}, context)
        : mapList(item.simulations, "simulations", (run) =>
            readSimulation(object(run) as JsonObject, fieldsOf(item.info), context),
          ),
    ).flat(),
});

function isSimulation(run: JsonObject): boolean {
  return "termination_reason" in run && "reward_info" in run && "messages" in run;
}

function readSimulation(run: JsonObject, info: JsonObject, context: FileContext): Transcript {
  const environment = fieldsOf(info.environment_info);
  const policy = contentText(run.policy ?? environment.policy);
  const prompt: Step[] = policy === "" ? [] : [{ kind: "input", role: "system", text: policy }];
  const turns = mapList(run.messages, "messages", (turn, at) => readTurn(object(turn) as JsonObject, at, context));

  const score = scoreOf(fieldsOf(run.reward_info).reward);
  return {
    content: ["tau2", run.id ?? null, run.messages ?? null],
    task: label(run.task_id),
    model: label(fieldsOf(info.agent_info).llm),
    score,
    failed: score === 0,
    steps: turns.length === 0 ? [] : [...prompt, ...turns.flat()],
  };
}

/** The simulated user may have tools of its own. The agent sees neither those calls nor their results. */
function readTurn(turn: JsonObject, message: number, context: FileContext): Step[] {
  const { role, content = null } = turn;
  const place = { message, time: timeOf(turn.timestamp) };
  if (role === "tool") {
    const results = "tool_messages" in turn ? objectsOf(turn.tool_messages) : [turn];
    return results
      .filter(({ requestor }) => requestor !== "user")
      .map(({ id, content, error }) => ({
        kind: "result",
        ...place,
        callId: label(id),
        text: contentText(content),
        isError: error === true,
      }));
  }
  if (role !== "assistant") {
    const said = content ? readMessage({ role: role ?? null, content }, message, context) : [];
    return said.map((step) => ({ ...step, ...place }));
  }
  const usage = { ...readUsage(turn.usage), costUsd: countOf(turn.cost) || undefined };
  // The harness writes the agent's greeting.
  const scripted = message === 0 && !turn.usage && !turn.tool_calls;
  return [{ ...replyOf([turn], place, context), usage, scripted }];
}
