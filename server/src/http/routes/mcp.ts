import type { Answer, Question } from "@headwater/analyzer";
import type { Source } from "../../mcp/source.ts";
import type { Service } from "../../service.ts";
import type { Route } from "../route.ts";
import { blastRadius } from "./search.ts";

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
    const server = createMcpServer(sourceOf(service), service.version);
    const transport = new StreamableHTTPServerTransport({ sessionIdGenerator: undefined, enableJsonResponse: true });
    res.once("close", () => server.close());
    await server.connect(transport);
    await transport.handleRequest(req, res);
  },
};

function sourceOf(service: Service): Source {
  const ask = async <Q extends Question>(run: string, question: Q): Promise<Answer<Q>> =>
    JSON.parse(new TextDecoder().decode(await service.ask(run, question)));
  return {
    runs: service.listRuns,
    report: (run) => ask(run, { ask: "report" }),
    why: (run, event) => ask(run, { ask: "why", event }),
    slice: (run, query) => ask(run, { ask: "slice", query }),
    event: (run, event) => ask(run, { ask: "event", event }),
    diff: async (a, b) => ask(a, { ask: "diff", other: await ask(b, { ask: "outline" }) }),
    incidents: async (filter) => (await service.search()).incidents(filter),
    blastRadius: (query) => blastRadius(service, query),
  };
}
