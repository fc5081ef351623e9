import { describe, expect, test } from "vitest";
import { declared, explain, tool } from "../../testing/spans.ts";

const OLD = { id: "returns-2019", text: "Furniture may be returned within 90 days.\nThe code is RET-48213." };
const NEW = { id: "returns-2026", text: 'Furniture may be sent back within 30 days, if it is "as new".' };
const flat = (prefix, documents) =>
  Object.fromEntries(
    documents.flatMap(({ id, text }, at) => [
      [`${prefix}.${at}.document.id`, id],
      [`${prefix}.${at}.document.content`, text],
      [`${prefix}.${at}.document.metadata`, JSON.stringify({ version: id.slice(-4) })],
    ]),
  );
const kind = (stated, more = {}) => ({ "openinference.span.kind": stated, ...more });
const retriever = (documents, options = {}) => [kind("RETRIEVER", flat("retrieval.documents", documents)), options];
const message = (role, content) => ({ role, parts: [{ type: "text", content }] });
const model = (context, answer, options = {}) => [
  {
    "gen_ai.operation.name": "chat",
    "gen_ai.input.messages": JSON.stringify([message("system", `Go by: ${context}`), message("user", "How long?")]),
    "gen_ai.output.messages": JSON.stringify([message("assistant", answer)]),
    "gen_ai.usage.input_tokens": 100,
  },
  options,
];
const read = ({ steps }) =>
  steps.flatMap(({ reads = [] }) => reads.map(({ id, version }) => [id, version].join(" ").trim()));
const documentsOf = (run) => run.why().grounds.documents.map(({ resource }) => resource);

describe("a document is a resource, and a cause of the answer that paraphrases it", () => {
  const versioned = { version: "2026" };
  const match = { "db.query.result.id": NEW.id, "db.query.result.metadata": JSON.stringify(versioned) };
  test.each([
    ["OpenInference", retriever([NEW])],
    [
      "GenAI, with no text",
      [
        {
          "gen_ai.operation.name": "retrieval",
          "gen_ai.retrieval.documents": [{ id: NEW.id, score: 1, ...versioned }],
        },
        { name: "retrieval kb" },
      ],
    ],
    [
      "Langfuse",
      [
        {
          "langfuse.observation.type": "retriever",
          "langfuse.observation.output": [{ score: 1, node: { id_: NEW.id, text: NEW.text, metadata: versioned } }],
        },
      ],
    ],
    [
      "OpenLLMetry",
      [{}, { name: "chroma.query", events: [{ name: "db.query.result", time: "0", attributes: match }] }],
    ],
    [
      "a vector store as a tool",
      tool("search", {}, { matches: [{ id: NEW.id, metadata: { text: NEW.text, ...versioned } }] }),
    ],
  ])("%s", (_, step) => {
    const run = explain(declared([step, model(JSON.stringify(NEW.text), "About a month.")]));
    expect(read(run)).toEqual(["document:returns-2026 2026"]);
    expect(run.why().grounds.statements[0].text).toContain('"returns-2026" (version 2026) was retrieved for it');
  });

  test.each([
    ["as a span", [{ "mcp.method.name": "resources/read", "mcp.resource.uri": "kb://returns" }]],
    ["as a tool", tool("ReadMcpResourceTool", { uri: "kb://returns" }, { contents: [{ text: NEW.text }] })],
  ])("an MCP resource that is read %s", (_, step) => {
    expect(documentsOf(explain(declared([step, model(NEW.text, "A month.")])))).toEqual(["document:kb://returns"]);
  });

  test("but not of an answer whose prompt lacks it", () => {
    expect(documentsOf(explain(declared([retriever([NEW]), model("nothing", "I cannot say.")])))).toEqual([]);
  });
});

describe("what is dropped does not feed the answer", () => {
  const both = retriever([OLD, NEW]);
  const ranked = { "ai.documents": [OLD, NEW].map(({ text }) => JSON.stringify(text)), "ai.ranking": ['{"index":1}'] };
  test.each([
    ["OpenInference", [both, [kind("RERANKER", flat("reranker.output_documents", [NEW]))]]],
    ["the AI SDK", [both, [{ "ai.operationId": "ai.rerank.doRerank", ...ranked }]]],
    [
      "OpenLLMetry",
      [both, [{ "llm.request.type": "rerank", "gen_ai.completion.0.content": `Doc 1, Score: 1\n${NEW.text}` }]],
    ],
    [
      "LlamaIndex",
      [
        both,
        [
          kind("CHAIN", { "output.value": [`<NodeWithScore(node=TextNode(id_=${NEW.id}), score=9.0)>`] }),
          { name: "LLMRerank._postprocess_nodes" },
        ],
      ],
    ],
    [
      "MLflow",
      [both, [{ "mlflow.spanType": '"RERANKER"', "mlflow.spanOutputs": JSON.stringify([{ page_content: NEW.text }]) }]],
    ],
    ["a retriever around another", [retriever([NEW], { ms: 1900 }), retriever([OLD, NEW], { parent: 1 })]],
  ])("%s", (_, steps) => {
    const run = explain(declared([...steps, model(NEW.text, "A month. Quote RET-48213.")]));
    expect(new Set(read(run))).toEqual(new Set(["document:returns-2026 2026"]));
    expect(documentsOf(run)).toEqual(["document:returns-2026"]);
    expect(run.why().arguments).toMatchObject([{ value: "RET-48213", grounding: "ungrounded" }]);
    expect(run.summary().counts.modelCalls).toBe(1);
  });

  test("why says so, and a reranker that shows no result drops nothing", () => {
    const told = (documents) => {
      const reranker = [kind("RERANKER", flat("reranker.output_documents", documents))];
      return explain(declared([both, reranker, model(NEW.text, "A month.")])).why().grounds;
    };
    expect(told([NEW]).statements.at(-1).text).toBe(
      'Of what step 1 (span 1) found, step 2 (span 2) dropped "returns-2019".',
    );
    expect(told([]).documents).toHaveLength(2);
  });
});

describe("guardrails and evaluators", () => {
  const judged = (attributes, options = {}) => explain(declared([model("", "A month."), [attributes, options]]));
  const says = (stated, output) => kind(stated, { "input.value": "A month.", "output.value": JSON.stringify(output) });

  test.each([
    [says("GUARDRAIL", { blocked: true, reason: "PII" }), "fail", "Blocked: PII"],
    [says("GUARDRAIL", { tripwire_triggered: false }), "pass", undefined],
    [{ "traceloop.span.kind": "guardrail", "gen_ai.guardrail.status": "FAILED" }, "fail", "Blocked"],
    [{ "langfuse.observation.type": "guardrail", "langfuse.observation.output": "safe" }, "pass", undefined],
    [says("EVALUATOR", { passing: false, feedback: "Not supported" }), "fail", "Not supported"],
    [says("EVALUATOR", { score: 0 }), "inconclusive", undefined],
  ])("%j is read as %s", (attributes, verdict, error) => {
    const { steps, run } = judged(attributes);
    expect(steps.at(-1)).toMatchObject({ kind: "validation", details: { validation: { verdict } }, error });
    expect(run.status).toBe(verdict === "fail" ? "failed" : "completed");
  });

  test("one that broke has failed, and one that was handed the answer checks it", () => {
    expect(judged(kind("GUARDRAIL"), { error: "Timed out" }).steps.at(-1)).toMatchObject({
      status: "error",
      error: "Timed out",
    });
    expect(judged(says("EVALUATOR", "incorrect")).edgesOf("evidence")).toEqual(["3>4"]);
  });

  test("a judge's model call and an embedding are no turns, and their tokens count", () => {
    const embedding = kind("EMBEDDING", { "llm.token_count.prompt": 7, "llm.cost.total": 0.5 });
    const steps = [
      [embedding],
      model("", "A month."),
      [kind("EVALUATOR"), { ms: 1900 }],
      model("Grade it", "YES", { parent: 3 }),
    ];
    const run = explain(declared(steps));
    expect(run.steps.map(({ kind }) => kind)).toEqual(["embedding", "input", "input", "model", "validation"]);
    expect(run.summary()).toMatchObject({ counts: { modelCalls: 1 }, usage: { inputTokens: 207 } });
    expect(run.expansion.total.loops).toBe(1);
    expect(run.steps[0].usage.costUsd).toBe(0.5);
  });

  test("a failed embedding is recovered by the next", () => {
    const run = explain(
      declared([
        [kind("EMBEDDING"), { error: "429", name: "embed" }],
        [kind("EMBEDDING"), { name: "embed" }],
      ]),
    );
    expect(run.steps[0].recovered).toBe(true);
  });
});
