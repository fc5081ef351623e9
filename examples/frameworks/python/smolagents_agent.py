from headwater import Headwater  # Headwater
from openinference.instrumentation.smolagents import SmolagentsInstrumentor  # Headwater
from smolagents import LogLevel, OpenAIModel, ToolCallingAgent, tool

import scripted_api
import shop

hw = Headwater(service="smolagents")  # Headwater
SmolagentsInstrumentor().instrument()  # Headwater


@tool
def find_order(item: str) -> dict:
    """Finds the order for an item.

    Args:
        item: What was bought.
    """
    return shop.find_order(item)


@tool
def refund(order_id: str, email: str) -> str:
    """Refunds an order, and sends a receipt.

    Args:
        order_id: The order's id.
        email: Where the receipt goes.
    """
    return shop.refund_order(order_id, email)


agent = ToolCallingAgent(
    model=OpenAIModel("scripted", api_base=scripted_api.serve(), api_key="unused"),
    tools=[find_order, refund],
    instructions=shop.INSTRUCTIONS,
    stream_outputs=True,
    verbosity_level=LogLevel.OFF,
)

with hw.run("refund"):  # Headwater
    print(agent.run(shop.REQUEST))
