import asyncio
import json
import os
import sys
from pathlib import Path

from headwater import Headwater  # Headwater
from mcp import Client, StdioServerParameters
from openai import AsyncOpenAI
from openinference.instrumentation.openai import OpenAIInstrumentor  # Headwater

import scripted_api
import shop

hw = Headwater(service="mcp-client")  # Headwater
OpenAIInstrumentor().instrument()  # Headwater

model = AsyncOpenAI(base_url=scripted_api.serve(), api_key="unused")
server = StdioServerParameters(
    command=sys.executable, args=[str(Path(__file__).with_name("mcp_server.py"))], env=dict(os.environ)
)


@hw.run("refund")  # Headwater
async def answer(request: str, client: Client) -> str:
    tools = [
        {"type": "function", "function": {"name": tool.name, "parameters": tool.input_schema}}
        for tool in (await client.list_tools()).tools
    ]
    messages = [{"role": "system", "content": shop.INSTRUCTIONS}, {"role": "user", "content": request}]
    while True:
        response = await model.chat.completions.create(model="scripted", messages=messages, tools=tools)
        reply = response.choices[0].message
        if not reply.tool_calls:
            return reply.content
        messages.append(reply.to_dict())
        for call in reply.tool_calls:
            result = await client.call_tool(call.function.name, json.loads(call.function.arguments))
            messages.append({"role": "tool", "tool_call_id": call.id, "content": result.content[0].text})


async def main() -> None:
    async with Client(server) as client:
        print(await answer(shop.REQUEST, client))


asyncio.run(main())
