import { randomBytes } from "node:crypto";
import { SERVER_ROLES, type ServerRole } from "@headwater/model";
import { urlFlags } from "../options/common.ts";
import { commandLine, shellQuote } from "../terminal/command-line.ts";
import type { Paragraph, Story } from "../terminal/story.ts";
import { suggestions } from "./parts.ts";

export function welcomeStory(
  { url, grpcUrl, keysNeeded, signOnAt }: { url: string; grpcUrl?: string; keysNeeded: boolean; signOnAt?: string },
  storedIn: string,
  roles: readonly ServerRole[] = SERVER_ROLES,
): Story {
  const grpc = grpcUrl ? [{ text: `OTLP/gRPC is at ${grpcUrl}`, tone: "quiet" as const }] : [];
  if (roles.length < SERVER_ROLES.length)
    return [[{ text: `Headwater is ready at ${url} as ${roles.join(", ")}` }, ...grpc]];
  const ready = (advice: string): Paragraph => [
    { text: `Headwater is ready at ${url}`, tone: "strong" },
    { text: advice },
    ...grpc,
    { text: `Runs are stored in ${storedIn}`, tone: "quiet" },
  ];
  if (signOnAt)
    return [ready(`People sign in at ${signOnAt}. The identity provider must allow ${signOnAt}/auth/callback.`)];
  if (keysNeeded)
    return [ready("It needs API keys. Open that address and sign in with one, to see your runs and how to send more.")];
  const curl = ["curl", `${url}/v1/traces`, "-H", "content-type: application/json", "-d", firstTrace()];
  return [
    ready("Open that address to see your runs, or to make sample runs with one click."),
    suggestions("Send a first trace", [
      ["From an agent that uses OpenTelemetry", `export OTEL_EXPORTER_OTLP_ENDPOINT=${shellQuote(url)}`],
      ["From a chat transcript or an OTLP file", commandLine("import", ["FILE"], urlFlags(url))],
      ["By hand", curl.map(shellQuote).join(" ")],
    ]),
  ];
}

function firstTrace(): string {
  const now = `${Date.now()}000000`;
  const span = {
    traceId: randomBytes(16).toString("hex"),
    spanId: randomBytes(8).toString("hex"),
    name: "hello",
    startTimeUnixNano: now,
    endTimeUnixNano: now,
    attributes: [{ key: "gen_ai.operation.name", value: { stringValue: "execute_tool" } }],
  };
  return JSON.stringify({ resourceSpans: [{ scopeSpans: [{ spans: [span] }] }] });
}
