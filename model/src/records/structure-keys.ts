// All that is known to be structure: each key, and the form that its value must have. Anything else is content.
// The Python SDK's lists.py is written from this file, so a pattern must mean the same in both languages.
import { ATTR, COMPACTION, detailAttribute, GEN_AI } from "./attributes.ts";
import { KNOWN_LABEL, SCORE } from "./score-attributes.ts";

const oneOf = (words: string): RegExp => new RegExp(`^(?:${words.replaceAll(" ", "|")})$`);
/** As JSON text. */
const listOf = ({ source }: RegExp): RegExp => new RegExp(`^\\[(?:"${source.slice(1, -1)}"(?:, ?)?)*\\]$`);
const maybeQuoted = ({ source }: RegExp): RegExp => new RegExp(`^"?${source.slice(1, -1)}"?$`);
const under = (prefix: string, names: string): string[] => names.split(" ").map((name) => `${prefix}.${name}`);
const details = (paths: string): string[] =>
  paths.split(" ").map((path) => detailAttribute(...(path.split(".") as [string, string])));

const NEVER = /(?!)/;
const FLAG = /^(?:true|false)$/;
const NUMBER = /^-?\d{1,20}(?:\.\d{1,30})?(?:e[-+]?\d{1,3})?$/;
const FIGURE = new RegExp(`${FLAG.source}|${NUMBER.source}`);
const MOMENT = /^\d{4}-\d\d-\d\dT[\d:.]{5,18}(?:Z|[-+]\d\d:\d\d)$/;
/** A JSON object of numbers by their unit. */
const AMOUNTS = /^\{(?:[-+.\de{}:, ]|null|"[A-Za-z_][\w.-]{0,63}":|"(?:TOKENS|CHARACTERS)"(?!:))*\}$/;
/** The same, as Python prints it. */
const PRINTED_AMOUNTS = /^\{(?:[-+.\de{}:, ]|None|'[A-Za-z_]\w{0,63}':|'(?:standard|priority|batch)'(?!:))*\}$/;
const ID = /^(?!.*:\/\/)[\w.:|#$/+=-]{1,256}$/;
const VERSION = /^[\w.+-]{0,128}$/;
const MODEL = /^(?!.*(?::\/\/|\w@[\w-]+\.[A-Za-z]))[\w.:/@+-]{1,200}(?: [\w.()-]{1,20}){0,3}$/;
/** As a program spells a function or a class. A longer number would be some record's id. */
const CODE_NAME = /^(?!.*\d{3})[A-Za-z_][\w.:<>,-]{0,127}$/;
/** What a developer calls a tool, an agent or a step: one word, or a few with no digits. It is no address or formula. */
const NAME =
  /^(?!\[)(?:(?:(?!:\/\/)[^\0- "@=?!,;%&#$\\(){}]){1,128}|[^\0- "@=?!,;%&#$\\(){}/\d]{1,40}(?: [^\0- "@=?!,;%&#$\\(){}/\d]{1,40}){1,7})$/;
/** It is set once for a whole deployment, and policies go by it. */
const SETTING = /^(?![{[])[^\n]{1,256}$/;

/** The attributes that tie traces into a run, best first. */
export const RUN_KEYS = [
  ATTR.runId,
  GEN_AI.conversationId,
  "session.id",
  "conversation.id",
  "gcp.vertex.agent.session_id",
  "langfuse.session.id",
  "ai.telemetry.metadata.sessionId",
  "traceloop.association.properties.session_id",
  "traceloop.association.properties.thread_id",
  "ai.telemetry.metadata.threadId",
  "langsmith.metadata.session_id",
  "langsmith.metadata.thread_id",
  "langfuse.observation.metadata.thread_id",
];

const KINDS =
  "run round attempt loop agent branch input output model tool validation claim memory intent plan lease approval " +
  "wait world checkpoint resume handoff recovery outcome other";

/** LiteLLM puts each field of a provider's response under the provider's name. */
const ofProviders = (field: string): string[] =>
  "openai azure anthropic bedrock openrouter groq mistral deepseek".split(" ").map((name) => `llm.${name}.${field}`);

type Listing = [form: RegExp, ...keys: string[]];

// biome-ignore format: a table
const LISTINGS: Listing[] = [
  // Headwater
  [oneOf(KINDS), ATTR.kind],
  [oneOf("person system agent"), ATTR.role],
  [oneOf("ok error waiting running unknown"), ATTR.status],
  [oneOf("hashed none"), ATTR.capture],
  [oneOf("all duration"), ATTR.inventedTime],
  [oneOf("content everything"), ATTR.erased],
  [oneOf("prompted requested value resource authority lineage evidence grounds declared context"), ATTR.edgeKind],
  [oneOf("retry-of replan-from resumes branches-from compensates rolls-back repairs outcome-of verifies supports " +
    "opposes refutes confirms delegates answers acts-on responds-to draws-on falls-under quotes judged-against needed-for"), ATTR.edgeRelation],
  [listOf(oneOf(COMPACTION)), ATTR.tags],
  [NAME, ATTR.name, ATTR.actor],
  [ID, ATTR.stream, ATTR.announces],
  [FLAG, ATTR.sawHistory, ATTR.erasureClaimed],
  [NUMBER, ATTR.cost, ATTR.cacheWrite1hTokens, ATTR.sequence, ATTR.heartbeat, ATTR.revision],
  [NUMBER, ATTR.inputAudioTokens, ATTR.outputAudioTokens],
  [CODE_NAME, ATTR.serviceTier],
  [AMOUNTS, ATTR.otherModels],
  [NUMBER, ATTR.sourceIndex, ATTR.sourceMessage, ATTR.sourceResultMessage],

  // Headwater's details
  [oneOf("running waiting suspended blocked compensating handed-off completed partially-completed failed cancelled " +
    "expired revoked lost unknown"), ...details("run.status")],
  [oneOf("bounded conditional event periodic persistence supervisory recovery reflexive human-gate"),
    ...details("loop.class")],
  [oneOf("reversible compensatable partial irreversible unknown none"), ...details("effect.reversibility")],
  [oneOf("pass fail inconclusive good bad neutral"), ...details("validation.verdict outcome.verdict")],
  [oneOf("belief hypothesis success"), ...details("claim.type")],
  [oneOf("read write"), ...details("memory.operation")],
  [oneOf("human agent"), ...details("intent.revisedBy plan.revisedBy")],
  [oneOf("grant renew revoke"), ...details("lease.action")],
  [oneOf("approved rejected timeout"), ...details("approval.decision")],
  [oneOf("event time human"), ...details("wait.for")],
  [oneOf("retry replan rollback compensate repair"), ...details("recovery.type")],
  [oneOf("succeeded partial failed"), ...details("recovery.result")],
  [SETTING, ...details("run.version")],
  [NAME, ...details("effect.scope lease.id loop.lease checkpoint.id resume.checkpoint")],
  [listOf(NAME), ...details("lease.scopes approval.scopes checkpoint.saved handoff.passed")],
  [FLAG, ...details("branch.abandoned effect.deduplicated effect.sandbox checkpoint.trusted")],
  [NUMBER, ...details("attempt.number loop.iteration claim.confidence intent.version plan.version outcome.score")],
  [NUMBER, ...details("approval.attentionSeconds progress.before progress.after progress.riskRemoved")],
  [NUMBER, ...details("progress.optionsOpened")],
  [MOMENT, ...details("memory.writtenAt lease.expiresAt wait.until world.occurredAt")],
  [AMOUNTS, ...details("loop.budget budget.limit budget.before budget.after")],
  [ID, ...details("annotation.event run.rerunOf")],
  [CODE_NAME, ...details("annotation.cause annotation.class annotation.verdict annotation.finding")],
  [FIGURE, SCORE.score],
  [NUMBER, ...details("annotation.score")],
  [MODEL, ...details("opinion.model")],
  [ID, ...details("opinion.surface")],
  [CODE_NAME, ...details("opinion.chosen")],
  [NUMBER, ...details("opinion.promptVersion opinion.rate opinion.steps opinion.unreadSteps opinion.droppedClaims")],
  [NUMBER, ...details("opinion.inputTokens opinion.outputTokens")],

  // OpenTelemetry
  [SETTING, ...under("service", "name namespace version"), ...under("deployment", "environment environment.name")],
  [VERSION, ...under("telemetry.sdk", "name language version"), "tool.version"],
  [ID, GEN_AI.errorType, "exception.type"],
  [CODE_NAME, "event.name", "db.system", "db.system.name", "rpc.system", "messaging.system"],
  [oneOf("GET HEAD POST PUT PATCH DELETE OPTIONS"), "http.request.method", "http.method"],
  [NUMBER, "http.response.status_code", "http.status_code"],

  // GenAI
  [CODE_NAME, GEN_AI.operation, "gen_ai.tool.type"],
  [MODEL, GEN_AI.requestModel, GEN_AI.responseModel, GEN_AI.provider, "gen_ai.system"],
  [NAME, GEN_AI.toolName, GEN_AI.agentName, "gen_ai.workflow.name"],
  [ID, GEN_AI.toolCallId, GEN_AI.responseId],
  [CODE_NAME, SCORE.name],
  [FIGURE, SCORE.value],
  [KNOWN_LABEL, SCORE.label],
  [listOf(/^[A-Za-z_.-]{1,40}$/), "gen_ai.response.finish_reasons"],
  [NUMBER, "gen_ai.message.index", ...under("gen_ai.request", "max_tokens temperature top_p")],
  [NUMBER, ...under("gen_ai.usage", "input_tokens output_tokens prompt_tokens completion_tokens total_tokens")],
  [NUMBER, ...under("gen_ai.usage", "cache_read.input_tokens cache_read_input_tokens details.cache_read_tokens")],
  [NUMBER, ...under("gen_ai.usage", "cache_write.input_tokens cache_write_input_tokens details.cache_write_tokens")],
  [NUMBER, ...under("gen_ai.usage", "cache_creation.input_tokens cache_creation_input_tokens")],
  [NUMBER, ...under("gen_ai.usage", "reasoning.output_tokens reasoning_tokens cost input_cost output_cost")],
  [NUMBER, ...under("gen_ai.usage.details", "input_audio_tokens output_audio_tokens")],
  [NUMBER, ...under("anthropic.usage", "cache_creation.ephemeral_1h_input_tokens")],
  [NUMBER, ...under("anthropic.usage.compaction", "input_tokens output_tokens")],
  [CODE_NAME, ...under("openai", "request.service_tier response.service_tier"), "anthropic.response.service_tier"],
  [CODE_NAME, ...under("gen_ai.openai", "request.service_tier response.service_tier")],
  [oneOf("success error"), "gen_ai.tool.status", "tool.status"],

  // OpenInference
  [CODE_NAME, "openinference.span.kind", "llm.finish_reason"],
  [MODEL, ...under("llm", "model_name response.model_name provider system"), "embedding.model_name"],
  [NAME, "tool.name", "agent.name", "graph.node.id"],
  [ID, "tool.id", "tool_call.id"],
  [NUMBER, ...under("llm.token_count", "prompt completion total completion_details.reasoning"), "llm.cost.total"],
  [NUMBER, ...under("llm.token_count.prompt_details", "cache_read cache_write audio")],
  [NUMBER, "llm.token_count.completion_details.audio", ...under("llm.cost", "prompt completion")],

  // OpenLLMetry
  [NUMBER, "llm.usage.total_tokens"],
  [CODE_NAME, "traceloop.span.kind", "llm.request.type"],
  [NAME, "traceloop.entity.name"],

  // Vercel AI SDK
  [CODE_NAME, ...under("ai", "operationId response.finishReason result.finishReason")],
  [MODEL, ...under("ai", "model.id model.provider response.model")],
  [NAME, ...under("ai", "toolCall.name telemetry.functionId")],
  [ID, ...under("ai", "toolCall.id response.id")],
  [NUMBER, ...under("ai.usage", "inputTokens outputTokens promptTokens completionTokens tokens totalTokens")],
  [NUMBER, ...under("ai.usage", "reasoningTokens cachedInputTokens inputTokenDetails.cacheReadTokens inputTokenDetails.cacheWriteTokens")],

  // Google ADK
  [ID, ...under("gcp.vertex.agent", "invocation_id event_id")],

  // Pydantic AI
  [NAME, "agent_name"],
  [NUMBER, "operation.cost"],

  // Langfuse
  [CODE_NAME, "langfuse.observation.type"],
  [MODEL, "langfuse.observation.model.name"],
  [AMOUNTS, ...under("langfuse.observation", "usage_details cost_details")],

  // MLflow
  [maybeQuoted(CODE_NAME), "mlflow.spanType"],
  [maybeQuoted(MODEL), ...under("mlflow.llm", "model provider")],
  [maybeQuoted(ID), "tool_call_id"],
  [AMOUNTS, "mlflow.chat.tokenUsage", "mlflow.llm.cost"],

  // LiteLLM
  [ID, "litellm.call_id"],
  [NUMBER, "gen_ai.cost.total_cost"],
  [MODEL, ...ofProviders("model")],
  [oneOf("list response chat\\.completion"), ...ofProviders("object")],
  [PRINTED_AMOUNTS, "metadata.usage_object", ...ofProviders("usage")],

  // MCP
  [/^[A-Za-z]{1,20}(?:\/[A-Za-z_]{1,30}){0,2}$/, "mcp.method.name"],

  // Gemini CLI
  [ID, "prompt_id", "gen_ai.prompt.name", "gen_ai.tool.call_id"],
  [NAME, "function_name"],
  [FLAG, "interactive"],
  [NUMBER, "cached_content_token_count", "thoughts_token_count", "tool_token_count", "total_token_count"],

  // Claude Code and Codex
  [oneOf("accept reject[a-z_]* [Aa]pproved[A-Za-z_]* [Dd]enied[a-z_]* [Aa]bort[a-z]*"), "decision"],
  [oneOf("[Cc]onfig hook [Uu]ser user_(?:permanent|temporary|abort|reject)"), "source"],
  [CODE_NAME, "event.kind", "stop_reason", "error_type"],
  [MODEL, "model"],
  [NAME, "tool_name"],
  [ID, "tool_use_id", "call_id", "request_id"],
  [FLAG, "success"],
  [oneOf("fast normal standard"), "speed"],
  [NUMBER, "event.sequence", "duration_ms", "cost_usd", "input_tokens", "output_tokens", "cache_read_tokens"],
  [NUMBER, "cache_creation_tokens", "input_token_count", "output_token_count", "cached_token_count"],
];

const BY_A_PERSON = { [ATTR.actor]: NEVER };
const NAMED_FREELY = { [ATTR.name]: CODE_NAME };
const NAMED_AFTER_CONTENT = { [ATTR.name]: NEVER };
const OPERATIONS = "chat|generate_content|text_completion|embeddings|call_llm|execute_tool|invoke_agent|create_agent";
const SQL = "SELECT|INSERT|UPDATE|DELETE|CREATE|ALTER|DROP";
const PAUSE = "\\w{0,40}(?:Interrupt|ApprovalRequired\\w{0,40})|CallDeferred|ParentCommand";

export const STRUCTURE = {
  /** A run goes by its id, so the one of these that names it may be any text or number. The others must be plain ids. */
  runKeys: RUN_KEYS,
  /** A list or a map is tested as its JSON text. */
  forms: Object.fromEntries(LISTINGS.flatMap(([form, ...keys]) => keys.map((key) => [key, form]))),
  /** What holds in their place on a step of one of our kinds. */
  formsByKind: {
    run: NAMED_FREELY,
    round: NAMED_FREELY,
    output: NAMED_FREELY,
    claim: NAMED_FREELY,
    other: NAMED_FREELY,
    input: { ...NAMED_FREELY, ...BY_A_PERSON },
    model: { [ATTR.name]: MODEL },
    memory: NAMED_AFTER_CONTENT,
    handoff: NAMED_AFTER_CONTENT,
    approval: BY_A_PERSON,
    intent: BY_A_PERSON,
    plan: BY_A_PERSON,
    lease: BY_A_PERSON,
    outcome: BY_A_PERSON,
    world: BY_A_PERSON,
  } as Record<string, Record<string, RegExp> | undefined>,
  /** What stays of content whose mere presence tells what a step is, or how it ended. */
  standIns: {
    [ATTR.cut]: "[]",
    [GEN_AI.errorType]: "_OTHER",
    [GEN_AI.toolName]: "tool",
    [detailAttribute("intent", "approvedBy")]: "someone",
    [detailAttribute("plan", "approvedBy")]: "someone",
    [detailAttribute("annotation", "by")]: "someone",
    "gcp.vertex.agent.tool_call_args": "{}",
    "logfire.json_schema": "{}",
  } as Record<string, string>,
  /** Where other dialects say what a span is. A tool or an agent may have its name in the span's alone. */
  kindKeys: ["openinference.span.kind", "traceloop.span.kind", "langfuse.observation.type", "mlflow.spanType"],
  patterns: {
    name: NAME,
    codeName: CODE_NAME,
    id: ID,
    namedKind: maybeQuoted(oneOf("tool TOOL agent AGENT")),
    /** The span names that conventions make from an operation and a model, a tool or an agent. */
    conventionalName: new RegExp(
      `^(?:(?:${OPERATIONS}|agent_run|tool_call|tool_response|invocation|running tool:) ` +
        "(?!.*://)\\[?[\\w.:/-]{1,128}\\]?|execute_tool \\(merged(?: tools)?\\))$",
    ),
    /** Any other span name keeps at most this first word. */
    operation: oneOf(`${OPERATIONS}|${SQL}|GET|HEAD|POST|PUT|PATCH|OPTIONS|${KINDS}`),
    scopeName: /^(?!.*:\/\/)@?[\w.:/-]{0,200}$/,
    version: VERSION,
    /** In an error's message, the class that a framework throws to pause, or to pass control on. */
    pause: new RegExp(`(?:^(?:[\\w.]{1,100}\\.)?|\\n\\n)(${PAUSE})\\b`),
  },
};
