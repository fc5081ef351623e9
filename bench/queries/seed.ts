// The runs that really pass through the server: the ingest benchmark's, given several agents, tasks, languages and failures.
import { ATTR } from "@headwater/model";
import { SpanStatusCode } from "@opentelemetry/api";
import type { ReadableSpan } from "@opentelemetry/sdk-trace-base";
import { type Traffic, traffic, WORDS } from "../support/traffic.ts";

export const AGENTS = ["clerk", "biller", "triager", "courier", "buyer", "auditor"];
export const TASKS = 200;
export const MODELS = ["gpt-4o", "gpt-4o-mini"];
export const LOOKUPS = ["get_order", "get_invoice", "get_parcel", "get_stock", "search_orders"];
export const PRICE_LISTS = 20;
const ERRORS = ["timed out", "is locked", "was not found", "is over its quota"];

const LANGUAGES = 10;
const RANKS = new Map(WORDS.map((word, rank) => [word, rank]));

export const inRussian = (word: string): string =>
  word.replace(/[a-z]/g, (letter) => String.fromCharCode(letter.charCodeAt(0) + 0x3cf));

/** Two characters out of 2,000, each of which is in other words too. */
export function inChinese(word: string): string {
  const rank = RANKS.get(word) ?? 0;
  return String.fromCharCode(0x4e00 + (rank % 1999), 0x4e00 + ((7 * rank + 1) % 1997));
}

/** One run in ten has its tools answer in each. */
const TRANSLATIONS = [inRussian, (note: string) => note.trim().split(" ").map(inChinese).join("")];

/** The same for all spans of a run, and unrelated from one `place` to the next. */
const choice = (span: ReadableSpan, place: number, among: number): number =>
  Number.parseInt(span.spanContext().traceId.slice(4 * place, 4 * place + 4), 16) % among;

function vary(span: ReadableSpan): void {
  const { attributes } = span;
  if (attributes["gen_ai.request.model"]) attributes["gen_ai.request.model"] = MODELS[choice(span, 0, MODELS.length)];
  if (attributes["gen_ai.agent.name"]) {
    const agent = AGENTS[choice(span, 1, AGENTS.length)];
    Object.assign(attributes, { "gen_ai.agent.name": agent, [ATTR.task]: `task-${choice(span, 2, TASKS)}` });
    Object.assign(span, { name: `invoke_agent ${agent}` });
  }
  const translate = TRANSLATIONS[choice(span, 7, LANGUAGES)];
  if (translate && attributes["gen_ai.tool.call.result"]) {
    const result = JSON.parse(`${attributes["gen_ai.tool.call.result"]}`);
    attributes["gen_ai.tool.call.result"] = JSON.stringify({ ...result, note: translate(result.note) });
  }
  if (attributes["gen_ai.tool.name"] === "get_order") {
    const lookup = LOOKUPS[choice(span, 3, LOOKUPS.length)];
    attributes["gen_ai.tool.name"] = lookup;
    Object.assign(span, { name: `execute_tool ${lookup}` });
  }
  if (attributes["gen_ai.tool.name"] === "refund_order") {
    const order = JSON.parse(`${attributes["gen_ai.tool.call.arguments"]}`).order_id;
    const prices = { id: `file:prices-${choice(span, 4, PRICE_LISTS)}.csv`, version: `v${choice(span, 5, 3)}` };
    attributes[ATTR.reads] = JSON.stringify([prices]);
    attributes[ATTR.writes] = JSON.stringify([{ id: `record:${order}` }]);
    const error = ERRORS[choice(span, 6, 10 * ERRORS.length)];
    if (error) Object.assign(span, { status: { code: SpanStatusCode.ERROR, message: `${order} ${error}` } });
  }
}

export const seedTraffic = (spans: number): Traffic => traffic(spans, vary);
