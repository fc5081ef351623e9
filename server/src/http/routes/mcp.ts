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
    const { answerOverHttp } = await import("../../mcp/over-http.ts");
    const maySpend = allows(caller.scope, "review") && service.serverJudge !== undefined;
    const review = maySpend ? (run: string) => reviewOnRequest(service, run) : undefined;
    await answerOverHttp({ ask: askOf(service), review }, service.version, req, res);
  },
};
