import { allows } from "@headwater/model";
import { askOf } from "../../answers.ts";
import { reviewOnRequest } from "../../judge/on-request.ts";
import type { Route } from "../route.ts";

export const MCP_ROUTE: Route = {
  name: "callMcp",
  method: "post",
  path: "/mcp",
  scope: "read",
  summary: "The Model Context Protocol, over streamable HTTP. It keeps no sessions, and errors follow JSON-RPC.",
  accepts: ["application/json"],
  gives: ["application/json"],
  handler: (service, caller) => async (req, res) => {
    // Loaded on first use, since most servers are never asked.
    const { createMcpServer } = await import("../../mcp/index.ts");
    const { StreamableHTTPServerTransport } = await import("@modelcontextprotocol/sdk/server/streamableHttp.js");
    const maySpend = allows(caller.scope, "review") && service.serverJudge !== undefined;
    const review = maySpend ? (run: string) => reviewOnRequest(service, run) : undefined;
    const server = createMcpServer({ ask: askOf(service), review }, service.version);
    const transport = new StreamableHTTPServerTransport({ sessionIdGenerator: undefined, enableJsonResponse: true });
    res.once("close", () => server.close());
    await server.connect(transport);
    await transport.handleRequest(req, res);
  },
};
