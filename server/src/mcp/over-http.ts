import type { IncomingMessage, ServerResponse } from "node:http";
import { toNodeHandler } from "@modelcontextprotocol/node";
import {
  createMcpHandler,
  isLegacyRequest,
  WebStandardStreamableHTTPServerTransport,
} from "@modelcontextprotocol/server";
import { createMcpServer, type Source } from "./index.ts";

/** Answers one request, in the protocol of 2026-07-28 or in any before it. */
export function answerOverHttp(
  source: Source,
  version: string,
  req: IncomingMessage,
  res: ServerResponse,
): Promise<void> {
  const server = createMcpServer(source, version);
  res.once("close", () => server.close());

  async function fetch(request: Request): Promise<Response> {
    if (!(await isLegacyRequest(request))) return createMcpHandler(() => server, { legacy: "reject" }).fetch(request);
    // The library's own way with earlier clients is a stream of events, and this route gives JSON.
    const transport = new WebStandardStreamableHTTPServerTransport({ enableJsonResponse: true });
    await server.connect(transport);
    return transport.handleRequest(request);
  }
  return toNodeHandler({ fetch })(req, res);
}
