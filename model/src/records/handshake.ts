import type { TraceRecord } from "./record.ts";

const METHOD = String.raw`initialize|ping|server/discover|logging/setLevel|(?:\w+/){1,2}list|notifications/[\w/]+`;
const HANDSHAKE = new RegExp(`^(?:${METHOD})$`);
/** As instrumentations name the span where they state no method. `initialize` and `ping` alone could be anyone's. */
const NAMED = new RegExp(
  `^(?:mcp[. ](?:\\w+[. ])?(?:${METHOD})|(?:${METHOD})\\.mcp|(?:tools|prompts|resources)/list|notifications/initialized)$`,
  "i",
);
const TRANSPORT = /^(?:mcp\.client\.session|(?:Request|Response)StreamWriter)$/;

/** Whether the records tell only that an MCP client and server met, and that all went well. */
export function isHandshake(records: TraceRecord[]): boolean {
  return (
    records.every((record) => record.status.code !== "error" && (greets(record) || carries(record))) &&
    records.some(greets)
  );
}

function greets({ name, attributes }: TraceRecord): boolean {
  const method = attributes["mcp.method.name"];
  return typeof method === "string" ? HANDSHAKE.test(method) : NAMED.test(name);
}

function carries({ name, attributes }: TraceRecord): boolean {
  return "http.request.method" in attributes || "http.method" in attributes || TRANSPORT.test(name);
}
