import { expect, test } from "vitest";
import { declared, explain, tool } from "../../testing/spans.ts";

const messages = (role, ...parts) => JSON.stringify([{ role, parts }]);
const speaks = (actor, content, options, attributes) => [
  {
    "gen_ai.operation.name": "chat",
    "gen_ai.agent.name": actor,
    "gen_ai.output.messages": messages("assistant", { type: "text", content }),
    ...attributes,
  },
  options,
];
const related = (run, relation) =>
  run.edges.filter((edge) => edge.relation === relation).map(({ from, to }) => `${run.stepOf(from)}>${run.stepOf(to)}`);

test("a sub-agent's last reply leads to the call that is shown it, unless the caller went on without it", () => {
  const shown = { "gen_ai.input.messages": messages("tool", { type: "tool_call_response", response: "done" }) };
  const run = (repliesAt) =>
    explain(
      declared([
        tool("ask", { task: "look" }, "done", { ms: 2900 }),
        speaks("helper", "looking", { parent: 1 }),
        speaks("helper", "done", { parent: 1, at: repliesAt }),
        speaks("lead", "thanks", {}, shown),
      ]),
    );
  expect(related(run(3000), "answers")).toEqual(["3>4"]);
  expect(related(run(9000), "answers")).toEqual([]);
});

test.each([
  ["Next speaker WebSurfer", ["1>2"]],
  ["@web_surfer, over to you", ["1>2"]],
  ["Please find the opening hours.", ["1>2"]],
  ["I have nothing to add about the web.", []],
])("after %j, the next agent's first call has the handovers %j", (words, edges) => {
  const run = explain(declared([speaks("Lead", words), speaks("WebSurfer", "one"), speaks("WebSurfer", "two")]));
  expect(related(run, "delegates")).toEqual(edges);
});
