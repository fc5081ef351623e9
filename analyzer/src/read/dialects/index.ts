import type { TraceRecord } from "@headwater/model";
import { claudeCode } from "./claude-code.ts";
import { codex } from "./codex.ts";
import type { Dialect, Reading } from "./dialect.ts";
import { geminiCli, isFromGeminiCli } from "./gemini-cli.ts";
import { genAi } from "./gen-ai.ts";
import { genAiEvents } from "./gen-ai-events.ts";
import { googleAdk } from "./google-adk.ts";
import { headwater } from "./headwater.ts";
import { langfuse } from "./langfuse.ts";
import { liteLlm } from "./lite-llm.ts";
import { mlflow } from "./mlflow.ts";
import { openInference } from "./open-inference.ts";
import { openLlmetry } from "./open-llmetry.ts";
import { pydanticAi } from "./pydantic-ai.ts";
import { retrieval } from "./retrieval.ts";
import { spanStatus } from "./span-status.ts";
import { completeUsage } from "./usage.ts";
import { vercelAi } from "./vercel-ai.ts";
import { verdicts } from "./verdicts.ts";
import { unwrapCall } from "./wrappings.ts";

/** A span may speak several dialects at once. For each field, the first that knows it wins. */
const DIALECTS: Dialect[] = [
  headwater,
  retrieval,
  claudeCode,
  codex,
  googleAdk,
  vercelAi,
  liteLlm,
  genAi,
  pydanticAi,
  openInference,
  openLlmetry,
  langfuse,
  mlflow,
  genAiEvents,
  verdicts,
  spanStatus,
];

export function readSpan(span: TraceRecord): Reading {
  const reading: Reading = {};
  for (const dialect of isFromGeminiCli(span) ? [geminiCli, spanStatus] : DIALECTS) {
    const more = dialect(span, reading);
    if (more) fillReading(reading, more);
  }
  unwrapCall(reading);
  if (reading.kind === "model" || reading.usage?.inputTokens != null)
    reading.usage = completeUsage(reading.usage ?? {}, span.attributes, reading.model);
  return reading;
}

/** Gives `reading` what it lacks and `other` has. */
export function fillReading(reading: Reading, other: Reading): void {
  if (reading.usage && other.usage) fill(reading.usage, other.usage);
  if (reading.details && other.details) fill(reading.details, other.details);
  fill(reading, other);
}

function fill<T extends object>(target: T, source: T): void {
  for (const key in source) if (source[key] !== undefined) target[key] ??= source[key];
}
