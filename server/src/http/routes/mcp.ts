import { allows } from "@headwater/model";
import { askOf } from "../../answers.ts";
import { listExperiments, planExperiment, startExperiment } from "../../experiment/on-request.ts";
import { reviewOnRequest } from "../../judge/on-request.ts";
import type { Experiments } from "../../mcp/tool.ts";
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
    const maySpend = allows(caller.scope, "review");
    const review = maySpend && service.serverJudge ? (run: string) => reviewOnRequest(service, run) : undefined;
    const onServer: Experiments = {
      plan: (run, query) => planExperiment(service, run, query),
      start: (run, query) => startExperiment(service, caller, run, query),
      list: (run) => listExperiments(service, run),
    };
    const experiments = maySpend && service.experimenter ? onServer : undefined;
    await answerOverHttp({ ask: askOf(service), review, experiments }, service.version, req, res);
  },
};
