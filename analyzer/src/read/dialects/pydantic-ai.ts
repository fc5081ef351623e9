import type { Dialect } from "./dialect.ts";
import { amount, list, object, payload, text } from "./fields.ts";
import { readMessageEvents } from "./gen-ai-events.ts";

/** What Pydantic AI adds to GenAI. */
export const pydanticAi: Dialect = ({ attributes }, { kind }) => {
  if (attributes["logfire.json_schema"] === undefined) return undefined;
  if (kind === "tool") return { input: payload(attributes.tool_arguments), output: payload(attributes.tool_response) };
  if (kind === "model") {
    const events = list(attributes.events)
      .map(object)
      .map((fields) => ({ name: text(fields["event.name"]) ?? "", attributes: fields }));
    return { ...readMessageEvents(events), usage: { costUsd: amount(attributes["operation.cost"]) } };
  }
  const actor = text(attributes.agent_name);
  return actor ? { kind: "agent", name: actor, actor, output: payload(attributes.final_result) } : undefined;
};
