import { ROOT, span, toolAttributes } from "./spans.ts";

export const system = (text) => ({ role: "system", text });
export const user = (text) => ({ role: "user", text });
export const say = (text, ...turns) => ({ role: "assistant", text, calls: turns.flatMap((turn) => turn.calls) });
/** A model call that asks for one tool. It takes two steps. */
export const call = (name, input, output, id) => ({ role: "assistant", calls: [{ name, input, output, id }] });

/**
 * A conversation as a GenAI instrumentation records it: every model call resends the history, and what a person
 * said shows only there. It ends with a model call if a result would otherwise go unseen.
 */
export function chat(turns, { toolSpans = true, callIds = true } = {}) {
  const records = [];
  const history = [];
  const add = (attributes) => records.push(span(records.length + 1, attributes, { parent: ROOT }));
  for (const { role, text, calls = [] } of turns) {
    const ids = calls.map(({ id }, place) => (callIds ? (id ?? `call-${history.length}-${place}`) : undefined));
    const parts = calls.map(({ name, input }, place) => ({
      type: "tool_call",
      id: ids[place],
      name,
      arguments: input,
    }));
    const message = { role, parts: [...(text ? [{ type: "text", content: text }] : []), ...parts] };
    if (role === "assistant") {
      add({
        "gen_ai.operation.name": "chat",
        "gen_ai.input.messages": JSON.stringify(history),
        "gen_ai.output.messages": JSON.stringify([message]),
        "gen_ai.usage.input_tokens": 100,
        "gen_ai.usage.output_tokens": 10,
      });
    }
    history.push(message);
    calls.forEach(({ name, input, output }, place) => {
      if (toolSpans) add(toolAttributes(name, input, output, ids[place]));
      history.push({ role: "tool", parts: [{ type: "tool_call_response", id: ids[place], response: output }] });
    });
  }
  const root = { "gen_ai.operation.name": "invoke_agent", "gen_ai.usage.input_tokens": 9999 };
  return [span(ROOT, root, { at: 0, ms: (records.length + 1) * 1000 }), ...records];
}
