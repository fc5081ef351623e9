from headwater import Headwater  # Headwater
from pydantic_ai import Agent, ModelMessage, ModelResponse, RequestUsage, TextPart, ToolCallPart
from pydantic_ai.models.function import AgentInfo, FunctionModel

import shop
from script import ANSWER, CALLS

hw = Headwater(service="pydantic-ai")  # Headwater
Agent.instrument_all()  # Headwater


def respond(messages: list[ModelMessage], _: AgentInfo) -> ModelResponse:
    parts = [*(ToolCallPart(name, args, call_id) for call_id, name, args in CALLS), TextPart(ANSWER)]
    turn = sum(isinstance(message, ModelResponse) for message in messages)
    return ModelResponse([parts[turn]], usage=RequestUsage(input_tokens=100, output_tokens=20))


agent = Agent(FunctionModel(respond), name="clerk", instructions=shop.INSTRUCTIONS)


@agent.tool_plain
def find_order(item: str) -> dict[str, str]:
    """Finds the order for an item."""
    return shop.find_order(item)


@agent.tool_plain
def refund(order_id: str, email: str) -> str:
    """Refunds an order, and sends a receipt."""
    return shop.refund_order(order_id, email)


@hw.run("refund")  # Headwater
def answer(request: str) -> str:
    return agent.run_sync(request).output


print(answer(shop.REQUEST))
