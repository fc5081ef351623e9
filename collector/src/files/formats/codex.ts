import { InputError, isObject, type Json, type JsonObject } from "@headwater/model";
import { checkDepth } from "../../limits.ts";
import { CodexThread } from "../../transcript/codex-thread.ts";
import { fieldsOf, label, timeOf } from "../../transcript/loose-fields.ts";
import { transcriptsToRecords } from "../../transcript/to-records.ts";
import type { Transcript } from "../../transcript/transcript.ts";
import { itemsOf, labelled, lineLabel } from "../documents.ts";
import type { Format } from "../format.ts";

/** One thread's share of a file: all of it, unless files were joined. */
interface Rollout {
  id: string;
  meta: JsonObject;
  thread: CodexThread;
  /** A forked thread starts with a copy of its parent's lines, whose calls and tokens are the parent's. */
  isCopying: boolean;
}

/** Where turns have no ids, copies are told by their times: they are written in one burst. In nanoseconds. */
const COPYING_PAUSE = 500_000_000n;

export const codex: Format = {
  name: "codex",
  description: "Codex rollouts",
  whole: false,

  matches: (documents) =>
    itemsOf(documents).some(({ value }, index) => metaOf(value, index) || fieldsOf(value).type === "response_item"),

  read(documents, context) {
    const lines = itemsOf(documents);
    const hasTurnIds = lines
      .map(({ value }) => fieldsOf(value))
      .every((line) => line.type !== "turn_context" || turnIdOf(line));
    const rollouts: Rollout[] = [];
    for (const [index, { value, line }] of lines.entries()) {
      labelled(lineLabel(line), () => {
        checkDepth(value, context.limits);
        const fields = fieldsOf(value);
        const meta = metaOf(value, index);
        const rollout = rollouts.at(-1);
        const pause = (timeOf(fields.timestamp) ?? 0n) - (timeOf(fieldsOf(lines[index - 1]?.value).timestamp) ?? 0n);
        if (meta && meta.id !== rollout?.id && meta.id !== rollout?.meta.forked_from_id && !rollout?.isCopying) {
          const thread = new CodexThread(parentOf(meta) === undefined ? "person" : "agent");
          thread.instruct(meta, index, timeOf(fields.timestamp));
          rollouts.push({ id: `${meta.id}`, meta, thread, isCopying: meta.forked_from_id != null });
        } else if (!rollout) {
          throw new InputError("a Codex rollout must start with its session_meta line");
        } else {
          // Ids are UUIDv7, which sort by time, so the thread's own turns are those after its id.
          if (hasTurnIds ? (turnIdOf(fields) ?? "") >= rollout.id : pause > COPYING_PAUSE) rollout.isCopying = false;
          if (rollout.isCopying) rollout.thread.readCopy(fields, index);
          else rollout.thread.read(fields, index);
        }
      });
    }
    const spoken = rollouts.filter(({ thread }) => thread.steps.length > 0);
    if (spoken.length === 0) throw new InputError("this Codex rollout holds no messages");
    return transcriptsToRecords(transcriptsOf(spoken), context.limits);
  },
};

/** The earliest rollouts have no envelope around their lines. */
function metaOf(line: Json, index: number): JsonObject | undefined {
  if (!isObject(line)) return undefined;
  const isBare = index === 0 && "instructions" in line && "timestamp" in line && Object.keys(line).length <= 4;
  const meta = line.type === "session_meta" ? fieldsOf(line.payload) : isBare ? line : {};
  return label(meta.id) === undefined ? undefined : meta;
}

function turnIdOf({ payload }: JsonObject): string | undefined {
  return label(fieldsOf(payload).turn_id);
}

function parentOf(meta: JsonObject): string | undefined {
  const spawn = fieldsOf(fieldsOf(fieldsOf(meta.source).subagent).thread_spawn);
  return label(spawn.parent_thread_id ?? meta.parent_thread_id);
}

/** A sub-agent's steps go into its session's trace, so they meet their parent's whenever each is read. */
function transcriptsOf(rollouts: Rollout[]): Transcript[] {
  const sessions = new Map<string, Transcript>();
  for (const { id, meta, thread } of rollouts) {
    const parent = parentOf(meta);
    const stated = meta.session_id === id ? undefined : label(meta.session_id);
    const content = parent === undefined ? id : (stated ?? parent);
    const provider = label(meta.model_provider);
    const session: Transcript = sessions.get(content) ?? {
      content,
      grows: true,
      actor: "Codex",
      provider,
      agents: new Map(),
    };
    sessions.set(content, session);
    session.mended ||= thread.mended;
    if (parent === undefined) session.steps = thread.steps;
    else session.agents?.set(id, thread.steps);
  }
  return [...sessions.values()];
}
