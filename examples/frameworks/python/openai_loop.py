"""The plain `openai` SDK, with OpenTelemetry alone and no span around the loop. Each model call is a trace."""

import json

from openai import OpenAI
from openinference.instrumentation.openai import OpenAIInstrumentor
from opentelemetry import trace
from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import BatchSpanProcessor

import scripted_api
import shop

provider = TracerProvider()
provider.add_span_processor(BatchSpanProcessor(OTLPSpanExporter()))
trace.set_tracer_provider(provider)
OpenAIInstrumentor().instrument()

client = OpenAI(base_url=scripted_api.serve(), api_key="unused")
functions = {"find_order": shop.find_order, "refund": shop.refund_order}
tools = [{"type": "function", "function": {"name": name, "parameters": {"type": "object"}}} for name in functions]


def ask(messages: list[dict]) -> dict:
    text, calls = "", []
    usage = {"include_usage": True}
    for chunk in client.chat.completions.create(
        model="scripted", messages=messages, tools=tools, stream=True, stream_options=usage
    ):
        for choice in chunk.choices:
            text += choice.delta.content or ""
            for call in choice.delta.tool_calls or []:
                if call.id:
                    function = {"name": call.function.name, "arguments": ""}
                    calls.append({"id": call.id, "type": "function", "function": function})
                calls[call.index]["function"]["arguments"] += call.function.arguments
    return {"role": "assistant", "tool_calls": calls} if calls else {"role": "assistant", "content": text}


def answer(request: str) -> str:
    messages = [{"role": "system", "content": shop.INSTRUCTIONS}, {"role": "user", "content": request}]
    while "tool_calls" in (reply := ask(messages)):
        messages.append(reply)
        for call in reply["tool_calls"]:
            result = functions[call["function"]["name"]](**json.loads(call["function"]["arguments"]))
            messages.append({"role": "tool", "tool_call_id": call["id"], "content": json.dumps(result)})
    return reply["content"]


print(answer(shop.REQUEST))
