from headwater import Headwater  # Headwater
from mcp.server import MCPServer
from opentelemetry import trace  # Headwater
from opentelemetry.sdk.trace import TracerProvider  # Headwater

import shop

trace.set_tracer_provider(TracerProvider())  # Headwater
trace.get_tracer_provider().add_span_processor(Headwater(service="shop").span_processor())  # Headwater

server = MCPServer("shop", log_level="WARNING")
server.add_tool(shop.find_order)
server.add_tool(shop.refund_order, name="refund")
server.run()
