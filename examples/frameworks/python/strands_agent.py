from headwater import Headwater  # Headwater
from strands import Agent, tool
from strands.models.openai import OpenAIModel

import scripted_api
import shop

hw = Headwater(service="strands")  # Headwater


@tool
def find_order(item: str) -> dict[str, str]:
    """Finds the order for an item."""
    return shop.find_order(item)


@tool
def refund(order_id: str, email: str) -> str:
    """Refunds an order, and sends a receipt."""
    return shop.refund_order(order_id, email)


model = OpenAIModel(model_id="scripted", client_args={"base_url": scripted_api.serve(), "api_key": "unused"})
agent = Agent(model=model, tools=[find_order, refund], system_prompt=shop.INSTRUCTIONS, callback_handler=None)

with hw.run("refund"):  # Headwater
    print(agent(shop.REQUEST))
