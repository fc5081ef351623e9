import asyncio
import json

import httpx2
from agents import Agent, OpenAIResponsesModel, Runner, function_tool
from headwater import Headwater  # Headwater
from openai import AsyncOpenAI
from openinference.instrumentation.openai_agents import OpenAIAgentsInstrumentor  # Headwater

import shop
from script import ANSWER, CALLS

hw = Headwater(service="openai-agents")  # Headwater
OpenAIAgentsInstrumentor().instrument(exclusive_processor=True)  # Headwater


def respond(request: httpx2.Request) -> httpx2.Response:
    """Stands in for the API. The framework's own `ScriptedModel` would trace neither prompts nor replies."""
    sent = json.loads(request.content)
    turn = sum(item.get("type") == "function_call" for item in sent["input"])
    if turn < len(CALLS):
        call_id, name, args = CALLS[turn]
        item = {"type": "function_call", "call_id": call_id, "name": name, "arguments": json.dumps(args)}
    else:
        text = {"type": "output_text", "text": ANSWER, "annotations": []}
        item = {"type": "message", "id": "msg_1", "role": "assistant", "status": "completed", "content": [text]}
    usage = {
        "input_tokens": 100,
        "input_tokens_details": {"cached_tokens": 0},
        "output_tokens": 20,
        "output_tokens_details": {"reasoning_tokens": 0},
        "total_tokens": 120,
    }
    echoed = {key: sent[key] for key in ("model", "instructions", "tools")}
    reply = {"id": f"resp_{turn}", "object": "response", "output": [item], "usage": usage, **echoed}
    return httpx2.Response(200, json=reply)


@function_tool
def find_order(item: str) -> dict[str, str]:
    """Finds the order for an item."""
    return shop.find_order(item)


@function_tool
def refund(order_id: str, email: str) -> str:
    """Refunds an order, and sends a receipt."""
    return shop.refund_order(order_id, email)


client = AsyncOpenAI(api_key="unused", http_client=httpx2.AsyncClient(transport=httpx2.MockTransport(respond)))
agent = Agent(
    name="clerk",
    instructions=shop.INSTRUCTIONS,
    model=OpenAIResponsesModel("scripted", client),
    tools=[find_order, refund],
)


@hw.run("refund")  # Headwater
async def answer(request: str) -> str:
    return (await Runner.run(agent, request)).final_output


print(asyncio.run(answer(shop.REQUEST)))
