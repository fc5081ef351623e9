import { expect, test } from "vitest";
import { declared, explain, tool } from "../../testing/spans.ts";

const step = (name, input, output = "fine") => explain(declared([tool(name, input, output)])).steps[0];
const bash = (command, output = "fine") => tool("bash", { command }, output);

test.each([
  ["refund", {}],
  ["mcp__github__createIssue", {}],
  ["find_or_create_user", {}],
  ["transfer_to_account", {}],
  ["http", { method: "POST", url: "https://example.com/a" }],
  ["query", { sql: "with old as (select 1) DELETE FROM orders" }],
  ["bash", { command: "cd app && git push origin main" }],
  ["shell", { command: ["bash", "-lc", "echo hi > out.txt"] }],
  ["str_replace_editor", { command: "create", path: "a.py" }],
])("%s %j is an effect, labelled as inferred", (name, input) => {
  expect(step(name, input)).toMatchObject({ effect: true, inferred: expect.arrayContaining(["effect"]) });
});

test.each([
  ["get_refund", {}],
  ["order_status", {}],
  ["transfer_to_agent", {}],
  ["TodoWrite", {}],
  ["http", { method: "GET", url: "https://example.com/delete" }],
  ["query", { sql: "select * from t where note = 'x; delete from t'" }],
  ["search", { query: "update on the merger" }],
  ["bash", { command: "git status 2>/dev/null | grep 'a > b'" }],
  ["str_replace_editor", { command: "view", path: "a.py" }],
])("%s %j is no effect", (name, input) => {
  expect(step(name, input).effect).toBeUndefined();
});

test("a declaration or an annotation beats the name", () => {
  const definitions = {
    "gen_ai.tool.definitions": JSON.stringify([{ name: "zap", annotations: { readOnlyHint: false } }]),
  };
  const run = explain(
    declared(
      [
        tool("send_ping", {}, "", {}, { "headwater.effect.reversibility": "none" }),
        tool("get_ticket", {}, "", {}, { "headwater.effect.reversibility": "irreversible" }),
        tool("zap", {}, ""),
      ],
      definitions,
    ),
  );
  expect(run.effects.map(({ tool, basis }) => [tool, basis])).toEqual([
    ["get_ticket", "declared"],
    ["zap", "inferred"],
  ]);
});

test.each([
  ["Error: no such order"],
  [{ error: { code: 7 } }],
  [{ success: false }],
  [{ status: "declined", reason: "insufficient_funds" }],
  [{ data: null, errors: [{ message: "card expired" }] }],
  ["Payment could not be processed: card expired"],
  ["Fehler: Konto gesperrt"],
  ["错误：余额不足"],
  [{ exit_code: 2, stdout: "" }],
  ["exitcode: 1 (execution failed)"],
  ["starting\nTraceback (most recent call last):\n  File x\nValueError: bad"],
])("the result %j is a failure, labelled as inferred", (result) => {
  expect(step("run", {}, result)).toMatchObject({ status: "error", inferred: ["status"] });
});

test.each([
  ["run", "0 errors found"],
  ["read_log", "ERROR: connection refused"],
  ["get_request", { id: "req-1", status: 500, error: "timeout" }],
  ["reject_claim", { status: "rejected" }],
  ["run", { error: null, data: 1 }],
  ["run", "Error handling is covered in chapter 2"],
  ["read_file", "log\nTraceback (most recent call last):\nValueError: bad"],
  ["get_job", { id: 1, name: "a", state: "failed", error: "out of memory" }],
])("for %s, the result %j is no failure", (name, result) => {
  expect(step(name, {}, result).status).toBe("ok");
});

test("an error is recovered by a later success on the same target, and by no other", () => {
  const run = explain(
    declared([
      tool("cancel", { id: "A-100" }, "Error: busy"),
      tool("cancel", { id: "B-200" }, "Error: busy"),
      tool("cancel", { id: "B-200" }, "Error: busy"),
      tool("cancel", { id: "B-200" }, "done"),
    ]),
  );
  expect(run.steps.map((event) => event.recovered)).toEqual([false, true, true, undefined]);
  expect(run.edgesOf("lineage")).toEqual(["2>3", "3>4"]);
  expect(run.steps[3].attempt).toBe(3);
});

test("a reader depends on the last writer of its file", () => {
  const run = explain(
    declared([
      tool("Write", { file_path: "/repo/src/a.ts" }, "ok"),
      bash("cat <<EOF > src/a.ts\nrm b.ts\nEOF"),
      tool("Write", { file_path: "/repo/src/a.ts" }, "Error: denied"),
      bash("cd src && cat a.ts b.ts"),
      bash("npm test"),
    ]),
  );
  expect(run.edgesOf("resource")).toEqual(["2>4"]);
  expect(run.steps[4].kind).toBe("validation");
});

test("checks in a row verify the edits of code since the checks before them", () => {
  const edit = (path, result = "ok") => tool("Edit", { file_path: path }, result);
  const steps = [edit("a.py"), edit("notes.md"), edit("b.py", "Error: denied"), bash("mypy ."), bash("pytest")];
  const run = explain(declared([...steps, edit("c.py"), bash("pytest")]));
  expect(run.edgesOf("evidence")).toEqual(["1>4", "1>5", "6>7"]);
});

test("a row's writer leads to readers of that row or of its table, and of no other row", () => {
  const statements = [
    "update t set a = 1 where id = 7",
    "select a from t where id = 8",
    "select a from t where id = 7",
    "select a from t",
  ];
  expect(explain(declared(statements.map((sql) => tool("db", { sql }, "ok")))).edgesOf("resource")).toEqual([
    "1>3",
    "1>4",
  ]);
});

test.each([
  ["python clean.py in.csv --output out.csv", ["file:out.csv"]],
  ["wget -q https://example.com/a -O out.csv", ["file:out.csv"]],
  ["kubectl get pods --output jsonpath={.items}", undefined],
  ["grep -o a.b in.csv", undefined],
])("%j writes %j", (command, files) => {
  expect(step("bash", { command }).writes?.map(({ id }) => id)).toEqual(files);
});

test("a call that was given nothing to do recovers no failure", () => {
  const run = explain(
    declared([tool("run", { code: "1/0" }, "Error: zero"), tool("run", undefined, "nothing to run")]),
  );
  expect(run.steps[0].recovered).toBe(false);
});

test("a search that finds nothing has not failed", () => {
  const statusOf = (command, code) => step("bash", { command }, `Exit code ${code}`).status;
  expect([statusOf("rg needle", 1), statusOf("rg needle", 2), statusOf("rg needle && make", 1)]).toEqual([
    "ok",
    "error",
    "error",
  ]);
});

test("tools that may or may not change the world are named", () => {
  const run = explain(
    declared([tool("wire_funds", {}, "x"), tool("transfer_limits", {}, "x"), tool("frobnicate", {}, "x"), bash("ls")]),
  );
  expect([run.effects.map(({ tool }) => tool), run.unclassifiedTools]).toEqual([["wire_funds"], ["frobnicate"]]);
});
