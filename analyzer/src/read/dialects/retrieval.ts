// Rerankers, vector stores and MCP's resources, in each dialect that has them. A retriever is its own dialect's tool.
import { GEN_AI, isObject, type Json, type JsonObject, type TraceRecord, unwrapJson } from "@headwater/model";
import type { Dialect, Reading } from "./dialect.ts";
import { amount, encoded, flattened, list, object, payload, text } from "./fields.ts";

const KIND_KEYS = ["openinference.span.kind", "langfuse.observation.type", "traceloop.span.kind", "mlflow.spanType"];

/** What the span calls itself, in lower case. */
export function statedKindOf(attributes: JsonObject): string | undefined {
  for (const key of KIND_KEYS) if (attributes[key] !== undefined) return text(encoded(attributes[key]))?.toLowerCase();
  return undefined;
}

export const retrieval: Dialect = (span, known) =>
  known.kind
    ? undefined
    : (readReranker(span) ?? readPostprocessor(span) ?? readResource(span) ?? readVectorQuery(span));

function readReranker({ attributes, dropped }: TraceRecord): Reading | undefined {
  const operation = attributes["ai.operationId"] ?? attributes[GEN_AI.operation] ?? attributes["llm.request.type"];
  const isCall = operation === "ai.rerank.doRerank" || operation === "rerank";
  if (!isCall && statedKindOf(attributes) !== "reranker") return undefined;
  const listed = flattened(attributes, "reranker.output_documents");
  // The AI SDK and OpenLLMetry give the places of the documents that were kept.
  const offered = list(attributes["ai.documents"]).map((document) => encoded(document));
  const ranking = list(attributes["ai.ranking"]).map((rank) => offered[amount(object(rank).index) ?? -1]);
  const told = flattened(attributes, "gen_ai.completion").map(({ content }) => text(content)?.split(/\n(.+)/s)[1]);
  const kept: (Json | undefined)[] = [...listed, ...ranking, ...told];
  const isWhole = kept.length > 0 && dropped === 0 && !kept.includes(undefined);
  return {
    kind: "tool",
    purpose: "reranks",
    input: payload(attributes["reranker.query"]),
    output: isWhole ? kept.map((document) => (isObject(document) ? document : { text: document ?? "" })) : undefined,
  };
}

const NODE = /^<?NodeWithScore\(node=\w+\(id_='?([^'),]+)/;

/** LlamaIndex traces most rerankers and filters as plain steps, which give only the ids of the nodes that are left. */
function readPostprocessor({ name, attributes }: TraceRecord): Reading | undefined {
  const nodes = name.endsWith("postprocess_nodes") && payload(attributes["output.value"]);
  if (!Array.isArray(nodes)) return undefined;
  const ids = nodes.flatMap((node) => NODE.exec(text(node) ?? "")?.[1] ?? []);
  const input = object(object(attributes["input.value"]).query_bundle).query_str;
  const output = ids.length === nodes.length ? ids.map((id) => ({ id })) : nodes;
  return { kind: "tool", purpose: "reranks", input, output };
}

function readResource({ attributes, name }: TraceRecord): Reading | undefined {
  if (attributes["mcp.method.name"] !== "resources/read" && name !== "resources/read.mcp") return undefined;
  const request = object(attributes["traceloop.entity.input"]);
  const uri = text(attributes["mcp.resource.uri"] ?? object(request.params).uri ?? request.uri);
  const output = payload(attributes["traceloop.entity.output"]);
  return { kind: "tool", name: "resources/read", input: uri && { uri }, output };
}

const MATCH = "db.query.result";

/** OpenLLMetry gives each match as an event of the query's span. */
function readVectorQuery({ events }: TraceRecord): Reading | undefined {
  if (!events.some(({ name }) => name === MATCH)) return undefined;
  const output = events
    .filter(({ name }) => name === MATCH)
    .map(({ attributes }) => {
      const field = (key: string): Json => attributes[`${MATCH}.${key}`] ?? null;
      const metadata = unwrapJson(field("metadata"));
      return { id: field("id"), score: field("score") ?? field("distance"), text: field("document"), metadata };
    });
  return { kind: "tool", output };
}
