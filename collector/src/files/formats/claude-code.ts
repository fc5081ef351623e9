import { InputError, isObject, type Json, type JsonObject, readUsage } from "@headwater/model";
import { checkDepth } from "../../limits.ts";
import { ClaudeThread } from "../../transcript/claude-thread.ts";
import { countOf, label } from "../../transcript/loose-fields.ts";
import { totalOf } from "../../transcript/steps.ts";
import { transcriptsToRecords } from "../../transcript/to-records.ts";
import type { Transcript, Usage } from "../../transcript/transcript.ts";
import { itemsOf, labelled, lineLabel } from "../documents.ts";
import type { FileContext, Format } from "../format.ts";

export const claudeCode: Format = {
  name: "claude-code",
  description: "Claude Code transcripts",
  whole: false,

  matches: (documents) => itemsOf(documents).some(({ value }) => isTurn(value) || isBookkeeping(value)),

  read(documents, context) {
    const sessions = new Map<string, Session>();
    for (const [index, { value, line }] of itemsOf(documents).entries()) {
      if (!isObject(value) || (typeof value.uuid !== "string" && !isTurn(value) && !totalsIn(value))) continue;
      const id = sessionIdOf(value) ?? [...sessions.keys()].at(-1);
      if (id === undefined) continue;
      const session = sessions.get(id) ?? new Session(id, context);
      sessions.set(id, session);
      labelled(lineLabel(line), () => session.read(value, index));
    }
    const transcripts = [...sessions.values()].map((session) => session.transcript());
    const spoken = transcripts.filter(({ steps, agents }) => steps || agents?.size);
    if (spoken.length === 0) throw new InputError("this Claude Code transcript holds no messages");
    return transcriptsToRecords(spoken, context.limits);
  },
};

/** The transcript on disk says `sessionId`, and `--output-format stream-json` says `session_id`. */
function sessionIdOf(line: JsonObject): string | undefined {
  return label(line.sessionId ?? line.session_id);
}

function isTurn(line: Json): boolean {
  if (!isObject(line) || (line.type !== "user" && line.type !== "assistant")) return false;
  return isObject(line.message) && sessionIdOf(line) !== undefined;
}

function isBookkeeping(line: Json): boolean {
  return isObject(line) && ((line.type === "summary" && "leafUuid" in line) || line.type === "file-history-snapshot");
}

/** The bill so far. It also counts the calls that Claude Code makes for itself. */
function totalsIn(line: JsonObject): Usage | undefined {
  const costUsd = countOf(line.total_cost_usd ?? line.totalCostUSD);
  if (!costUsd) return undefined;
  const models = isObject(line.modelUsage) ? Object.values(line.modelUsage) : [line.usage];
  return { ...totalOf(models.map(readUsage)), costUsd };
}

/** Sorts a session's lines into the main agent's and each sub-agent's. */
class Session {
  private readonly main: ClaudeThread;
  private readonly agents = new Map<string, ClaudeThread>();
  /** By a line's uuid: its sub-agent, if any. */
  private readonly agentOfLine = new Map<Json | undefined, string | undefined>();
  private stated: Pick<Transcript, "totals" | "lastMessage"> = {};

  constructor(
    private readonly id: string,
    private readonly context: FileContext,
  ) {
    this.main = new ClaudeThread("person", context);
  }

  read(line: JsonObject, index: number): void {
    // Resuming a session may write its earlier lines again.
    if (line.uuid !== undefined && this.agentOfLine.has(line.uuid)) return;
    const totals = totalsIn(line);
    if (totals) this.stated = { totals, lastMessage: index };
    else if (line.type === "assistant") this.stated = {};
    checkDepth([line.message, line.attachment], this.context.limits);
    const agent = this.agentOf(line);
    if (line.uuid !== undefined) this.agentOfLine.set(line.uuid, agent);
    (agent === undefined ? this.main : this.threadOf(agent, line)).read(line, index);
  }

  transcript(): Transcript {
    const speaking = [...this.agents].filter(([, { steps }]) => steps.length > 0);
    return {
      content: this.id,
      grows: true,
      actor: "Claude Code",
      ...this.stated,
      mended: [this.main, ...this.agents.values()].some(({ mended }) => mended),
      steps: this.main.steps.length > 0 ? this.main.steps : undefined,
      agents: new Map(speaking.map(([id, { steps }]) => [id, steps])),
    };
  }

  /** Early versions give a sub-agent no id, so its first line stands for it. */
  private agentOf(line: JsonObject): string | undefined {
    if (line.isSidechain !== true) return label(line.parent_tool_use_id);
    return label(line.agentId) ?? this.agentOfLine.get(line.parentUuid ?? line.logicalParentUuid) ?? label(line.uuid);
  }

  private threadOf(agent: string, line: JsonObject): ClaudeThread {
    const known = this.agents.get(agent);
    if (known) return known;
    // With an id of its own, it is named by the result of the call that started it.
    if (line.agentId === undefined) [this.main, ...this.agents.values()].some((caller) => caller.adopt(agent, line));
    const thread = new ClaudeThread("agent", this.context);
    this.agents.set(agent, thread);
    return thread;
  }
}
