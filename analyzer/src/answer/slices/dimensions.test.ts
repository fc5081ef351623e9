import { expect, test } from "vitest";
import { call, chat, user } from "../../testing/chat.ts";
import { declared, explain, tool } from "../../testing/spans.ts";
import { details, effect, intent, iso, word } from "../../testing/words.ts";

const run = explain(
  declared([
    intent({}),
    word("lease", { id: "L", scopes: ["deploy", "mail"], expiresAt: iso(6500), by: "ops" }),
    tool(
      "read_file",
      { path: "/app/config.yaml" },
      "Région: Zürich",
      {},
      { "headwater.task": "prepare", "headwater.tags": '["slow"]' },
    ),
    word("approval", { decision: "approved", by: "dana" }, { name: "deploy" }),
    effect("deploy", { n: 1 }, { subjects: ["customers"] }),
    tool("search", {}, "x", {}, details({ budget: { before: { usd: 0 }, after: { usd: 2 } } })),
    effect("mail"),
  ]),
);
const selected = (query) =>
  run.slice(query).events.flatMap(({ step, membership }) => (membership === "context" ? [] : step));

test.each([
  [{ since: iso(3000), until: iso(5000) }, [3, 4]],
  [{ since: "2s" }, [6, 7]],
  [{ task: "prep*" }, [3]],
  [{ round: 1, kind: ["lease", "approval"] }, [2, 4]],
  [{ tag: "slow" }, [3]],
  [{ tool: ["deploy", "ma*"] }, [5, 7]],
  [{ text: "ZÜRICH" }, [3]],
  [{ authority: "L" }, [2, 5]],
  [{ authority: 4 }, [4, 5]],
  [{ authority: "mail" }, [7]],
  [{ resource: "*/config.yaml" }, [3]],
  [{ resource: "budget:usd" }, [6]],
  [{ subject: "dana" }, [4, 5]],
  [{ subject: "customers" }, [5]],
  [{ causes: "deploy", subject: "ops" }, [2]],
])("%j selects steps %j", (query, steps) => {
  expect(selected(query)).toEqual(steps);
});

test("a success comes with its intent and the lease that had lapsed", () => {
  expect(run.slice({ tool: "mail" }).events.map(({ step, membership }) => `${step} ${membership}`)).toEqual([
    "1 context",
    "2 context",
    "7 selected",
  ]);
});

const verdicts = (run, without) => Object.values(run.slice({ without }).counterfactual.verdicts);

test("without its only approval, an effect would be unauthorized", () => {
  expect(verdicts(run, 4)[3]).toBe("would-be-unauthorized");
});

test("a value with a second source has an alternative, unless that source falls too", () => {
  const refunding = (links) =>
    explain(
      declared([
        tool("a", {}, "ORD-1234"),
        tool("b", {}, "ORD-1234", { links }),
        tool("refund", { id: "ORD-1234" }, "ok"),
      ]),
    );
  expect(verdicts(refunding([]), 1)).toEqual(["no-recorded-dependency", "has-alternative"]);
  expect(verdicts(refunding([1]), 1)).toEqual(["would-not-occur", "would-not-occur"]);
});

test("what a model merely saw, or what a gap may hide, is unknown", () => {
  expect(
    verdicts(explain(chat([user("go"), call("weather", {}, "rain"), call("book", {}, "ok")])), 3).slice(2),
  ).toEqual(["unknown", "unknown"]);
  expect(verdicts(explain(declared([tool("a", {}, "x"), tool("b", {}, "y", { dropped: 1 })])), 1)).toEqual(["unknown"]);
});

test("what follows an effect that lost only its approval is unknown", () => {
  const steps = [
    word("approval", { decision: "approved" }, { name: "deploy" }),
    effect("deploy"),
    tool("notify", {}, "x", { links: [2] }),
  ];
  expect(verdicts(explain(declared(steps)), 1)).toEqual(["would-be-unauthorized", "unknown"]);
});
