import { askOf } from "../../answers.ts";
import type { Route } from "../route.ts";

export const MCP_ROUTE: Route = {
  name: "callMcp",
  method: "post",
  path: "/mcp",
  scope: "read",
  summary: "The Model Context Protocol, over streamable HTTP. It keeps no sessions, and errors follow JSON-RPC.",
  accepts: ["application/json"],
  gives: ["application/json"],
  handler: (service) => async (req, res) => {
    // Loaded on first use, since most servers are never asked.
    const { createMcpServer } = await import("../../mcp/index.ts");
    const { StreamableHTTPServerTransport } = await import("@modelcontextprotocol/sdk/server/streamableHttp.js");
    const server = createMcpServer({ ask: askOf(service) }, service.version);
    const transport = new StreamableHTTPServerTransport({ sessionIdGenerator: undefined, enableJsonResponse: true });
    res.once("close", () => server.close());
    await server.connect(transport);
    await transport.handleRequest(req, res);
  },
};
