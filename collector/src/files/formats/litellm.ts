import { countOf, fieldsOf, GEN_AI, label, readUsage, responseUsage, usageAttributes } from "@headwater/model";
import { asHexId, plainAttributes } from "../span-files.ts";
import { bareSpan, spanRows, timesOf, withoutNulls } from "../span-rows.ts";

/** The payloads that LiteLLM gives its loggers. Each is a bare model call, and joins others by the history that it resends. */
export const liteLlm = spanRows({
  name: "litellm",
  description: "LiteLLM's logging payloads",
  isRow: (row) => typeof row.call_type === "string" && "startTime" in row && "response_cost" in row,

  read(call, limits) {
    const { prompt_tokens, completion_tokens, total_tokens, messages, response } = call;
    const name = label(call.call_type) ?? "completion";
    const given = responseUsage(response);
    const billed = given.input === undefined ? readUsage({ prompt_tokens, completion_tokens, total_tokens }) : given;
    const { open, ...times } = timesOf(call, ["startTime", "endTime"], false);
    const failed = call.status === "failure";
    // Retries of one request may share its id.
    const id = `${label(call.id)} ${times.start}`;
    const attributes = withoutNulls({
      "openinference.span.kind": name.includes("embedding") ? "EMBEDDING" : "LLM",
      "input.value": messages,
      "output.value": failed ? undefined : response,
      [GEN_AI.requestModel]: call.model,
      [GEN_AI.provider]: call.custom_llm_provider,
      [GEN_AI.toolDefinitions]: fieldsOf(call.model_parameters).tools,
      "gen_ai.request.temperature": fieldsOf(call.model_parameters).temperature,
      // A cost of 0 also stands for a model whose price LiteLLM does not know.
      ...usageAttributes({ ...billed, costUsd: call.cache_hit ? 0 : countOf(call.response_cost) || undefined }),
      ...open,
    });
    return {
      ...bareSpan(),
      traceId: asHexId(id, 32, "id"),
      spanId: asHexId(id, 16, "id"),
      parentSpanId: "",
      name,
      ...times,
      status: { code: failed ? "error" : "unset", message: label(call.error_str) ?? "" },
      attributes: plainAttributes(attributes, "", limits),
    };
  },
});
