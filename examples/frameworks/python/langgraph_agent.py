from typing import Any
from uuid import uuid4

from headwater import Headwater  # Headwater
from langchain_core.language_models.fake_chat_models import GenericFakeChatModel
from langchain_core.messages import AIMessage, HumanMessage, SystemMessage
from langchain_core.tools import tool
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.prebuilt import ToolNode, tools_condition
from langgraph.types import Command, interrupt
from openinference.instrumentation.langchain import LangChainInstrumentor  # Headwater

import shop
from script import ANSWER, CALLS

hw = Headwater(service="langgraph")  # Headwater
LangChainInstrumentor().instrument()  # Headwater

usage = {"input_tokens": 100, "output_tokens": 20, "total_tokens": 120}
calls = [{"id": call_id, "name": name, "args": args} for call_id, name, args in CALLS]
replies = [AIMessage("", tool_calls=[call], usage_metadata=usage) for call in calls]
model = GenericFakeChatModel(messages=iter([*replies, AIMessage(ANSWER, usage_metadata=usage)]))


@tool
def find_order(item: str) -> dict[str, str]:
    """Finds the order for an item."""
    return shop.find_order(item)


@tool
def refund(order_id: str, email: str) -> str:
    """Refunds an order, and sends a receipt."""
    # The graph pauses here, and runs this again from the top when it is resumed.
    if interrupt(f"Refund {order_id}?") != "yes":
        return "Error: the refund was declined."
    return shop.refund_order(order_id, email)


def call_model(state: MessagesState) -> MessagesState:
    return {"messages": [model.invoke([SystemMessage(shop.INSTRUCTIONS), *state["messages"]])]}


graph = (
    StateGraph(MessagesState)
    .add_node("model", call_model)
    .add_node("tools", ToolNode([find_order, refund]))
    .add_edge(START, "model")
    .add_conditional_edges("model", tools_condition)
    .add_edge("tools", "model")
    .compile(checkpointer=InMemorySaver())
)


def advance(thread: str, given: MessagesState | Command) -> dict[str, Any]:
    with hw.run("refund", id=thread):  # Headwater
        return graph.invoke(given, {"configurable": {"thread_id": thread}})


thread = str(uuid4())
state = advance(thread, {"messages": [HumanMessage(shop.REQUEST)]})
while pauses := state.get("__interrupt__"):
    state = advance(thread, Command(resume=input(f"{pauses[0].value} (yes/no) ")))
print(state["messages"][-1].text)
