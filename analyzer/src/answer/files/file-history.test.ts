import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { call, chat, system, user } from "../../testing/chat.ts";
import { declared, explain, tool } from "../../testing/spans.ts";

const FILE = "/app/src/a.ts";
const numbered = (text, mark = "→") =>
  text
    .split("\n")
    .map((line, at) => `${`${at + 1}`.padStart(6)}${mark}${line}`)
    .join("\n");
const write = (content, file_path = FILE) => tool("Write", { content, file_path }, "ok");
const read = (text, more = {}) => tool("Read", { file_path: FILE, ...more }, numbered(text));
const edit = (old_string, new_string, options = {}) =>
  tool("Edit", { file_path: FILE, old_string, new_string }, "ok", options);
const bash = (command, output = "", options = {}) => tool("Bash", { command }, output, options);
const patch = (body) => tool("apply_patch", `*** Begin Patch\n${body}\n*** End Patch`, "Done");

function history(steps, file = "a.ts", root = {}) {
  const run = explain(declared(steps, root));
  const answer = run.ask("fileHistory", { file });
  const authors = [];
  for (const { event, lines } of answer.edits)
    for (const { first, last } of lines ?? [])
      for (let line = first; line <= last; line++) authors[line - 1] = run.stepOf(event);
  return {
    ...answer,
    authors: Array.from(authors, (step) => step ?? 0),
    said: answer.statements.map(({ text }) => text).join(),
  };
}

describe("each kind of editor", () => {
  const path = FILE;
  test.each([
    ["Edit", edit("b\n", "x\ny\n")],
    [
      "MultiEdit",
      tool(
        "MultiEdit",
        {
          file_path: path,
          edits: [
            { old_string: "b", new_string: "x" },
            { old_string: "x", new_string: "x\ny" },
          ],
        },
        "ok",
      ),
    ],
    ["a whole write", write("a\r\nx\r\ny\r\nc\r\n")],
    ["str_replace", tool("str_replace_editor", { command: "str_replace", path, old_str: "b", new_str: "x\ny" }, "ok")],
    [
      "one whose name says search",
      tool("search_replace", { file_path: path, old_string: "b", new_string: "x\ny" }, "ok"),
    ],
    [
      "SEARCH blocks",
      tool("replace_in_file", { path, diff: "------- SEARCH\nb\n=======\nx\ny\n+++++++ REPLACE" }, "ok"),
    ],
    ["apply_patch", patch("*** Update File: src/a.ts\n@@ a\n-b\n+x\n+y\n c")],
    [
      "a unified diff",
      tool("apply_diff", { diff: "--- a/src/a.ts\n+++ b/src/a.ts\n@@ -1,3 +1,4 @@\n a\n-b\n+x\n+y\n c\n" }, "ok"),
    ],
    ["a here-document", bash("cd /app && cat > src/a.ts <<'EOF'\na\nx\ny\nc\nEOF")],
  ])("%s", (_, step) => {
    expect(history([write("a\nb\nc\n"), step]).authors).toEqual([1, 2, 2, 1]);
  });

  test("inserts, appends and removes", () => {
    const steps = [
      patch(`*** Add File: ${FILE}\n+a\n+b`),
      tool("str_replace_editor", { command: "insert", path, insert_line: 1, new_str: "x" }, "ok"),
      bash(`cat >> ${FILE} <<EOF\nz\nEOF`),
    ];
    expect(history(steps).authors).toEqual([1, 2, 1, 3]);
    expect(history([...steps, bash(`rm ${FILE}`)]).summary).toContain("The run removed it.");
  });
});

test("any edits give each line to the step that wrote it", () => {
  const edits = fc.array(fc.tuple(fc.nat(), fc.nat(2), fc.nat(3), fc.nat(2)), { maxLength: 6 });
  const play = (list) => {
    let lines = ["<1.0>", "<1.1>", "<1.2>"];
    const steps = [write(lines.join("\n"))];
    for (const [place, removed, added, way] of list) {
      const at = place % lines.length;
      const [kept, ...gone] = lines.slice(at, at + 1 + removed);
      const fresh = Array.from({ length: added }, (_, n) => `<${steps.length + 1}.${n}>`);
      lines = lines.toSpliced(at + 1, gone.length, ...fresh);
      const hunk = [` ${kept}`, ...gone.map((line) => `-${line}`), ...fresh.map((line) => `+${line}`)].join("\n");
      const ways = [
        edit([kept, ...gone].join("\n"), [kept, ...fresh].join("\n")),
        patch(`*** Update File: ${FILE}\n@@\n${hunk}`),
        write(lines.join("\n")),
      ];
      steps.push(ways[way]);
    }
    expect(history(steps).authors).toEqual(lines.map((line) => +line[1]));
  };
  fc.assert(fc.property(edits, play), { seed: 1, numRuns: 40 });
});

describe("a line", () => {
  test("is numbered as the run left the file, and a refused edit wrote none", () => {
    const steps = [read("a\nb\n"), edit("b", "B"), edit("a", "no", { error: "Not read yet" }), edit("a", "top\na")];
    expect(history(steps, "a.ts:3").summary).toBe(`Line 3 of ${FILE}, "B", was written by step 2 (Edit: ${FILE}).`);
    expect(history(steps, "a.ts:2")).toMatchObject({ line: { text: "a", writtenBy: null }, edits: [] });
    expect(history(steps).said).toContain("and so wrote nothing");
    expect(() => history(steps, "a.ts:4")).toThrow("with 3 lines, so it has no line 4");
  });

  test("is found from a later read, or from what a shell printed", () => {
    expect(history([edit("b", "x"), read("a\nx\n")]).authors).toEqual([0, 1]);
    const printed = "Chunk ID: 1a\nWall time: 0.1 seconds\nProcess exited with code 0\nOutput:\na\nb\n";
    const look = (last) => tool("exec_command", { cmd: `sed -n '1,${last}p' src/a.ts`, workdir: "/app" }, printed);
    expect(history([look(200), edit("b", "x")]).authors).toEqual([0, 2]);
    expect(history([look(2), edit("b", "x")]).authors).toEqual([]);
  });

  test.each([
    ["no whole read", [read("a\nb", { limit: 2 }), edit("b", "x")], "no step is known to have read or written"],
    ["a shell edit", [write("a\nb"), bash(`sed -i 1d ${FILE}`)], "does not show what step 2"],
    ["a command that failed later", [write("a"), bash(`sed -i 1d ${FILE} && npm test`, "", { error: "1" })], "step 2"],
    ["a formatter", [write("a"), bash("npx prettier --write .")], "does not show what step 2"],
    ["a script", [write("a"), bash("python - <<E\nopen('src/a.ts','w').write('')\nE")], "does not show what step 2"],
    ["a here-document with variables", [bash(`cat > ${FILE} <<E\n$LINES\nE`)], "does not show what step 1"],
    ["a change from outside", [write("a"), edit("q", "x")], "does not fit the file as it was last seen"],
  ])("is not guessed after %s", (_, steps, reason) => {
    const { summary, line, said } = history(steps, "a.ts:1");
    expect(summary).toBe(`The trace cannot tell which edit wrote line 1 of ${FILE}.`);
    expect(line).toEqual({ number: 1, text: null, writtenBy: null });
    expect(said).toContain(reason);
  });

  test("keeps its edit through a shell edit that a later read shows to have left it", () => {
    const steps = [write("a\nb"), bash(`sed -i 's/a/x/' ${FILE}`), read("x\nb"), bash("npx prettier --write b.ts")];
    expect(history(steps).authors).toEqual([0, 1]);
    expect(history(steps, "a.ts:1").summary).toContain("cannot tell whether step 2");
  });
});

test("an edit comes with its request, the error that it answers, and the checks after", () => {
  const build = (output) => call("Bash", { command: "npx tsc" }, output);
  const run = explain(
    chat([
      user("Add a total."),
      call("Write", { file_path: FILE, content: "let totl;" }, "ok"),
      build("src/a.ts(1,5): error TS2304: Cannot find name"),
      call("Edit", { file_path: FILE, old_string: "totl", new_string: "total" }, "ok"),
      build(""),
    ]),
  );
  const { edits } = run.ask("fileHistory", { file: "./src/a.ts" });
  const steps = edits.map(({ event, request, errors, checks }) =>
    [[event], [request], errors, checks].map((ids) => ids.map(run.stepOf)),
  );
  expect(steps).toEqual([
    [[3], [1], [], [5]],
    [[7], [1], [5], [9]],
  ]);
});

test("a path must fit one file, and the working directory's own comes first", () => {
  const steps = [write("a", "/app/a.ts"), write("b")];
  expect(() => history(steps)).toThrow(`"a.ts" fits /app/a.ts and ${FILE}. Give more of its path.`);
  expect(history(steps, "a.ts", { "process.working_directory": "/app" }).path).toBe("/app/a.ts");
  expect(() => history(steps, "rc/a.ts")).toThrow('no write to a file "rc/a.ts"');
  expect(history([write("a", "C:\\app\\src\\a.ts")], "src/a.ts").authors).toEqual([1]);
});

describe("a relative path", () => {
  const written = ({ steps }) => steps.flatMap(({ writes = [] }) => writes.map(({ id }) => id.slice(5)));

  test("resolves against the session's folder, a call's own, and a cd that lasts", () => {
    const steps = [
      bash("touch a"),
      tool("shell", { command: "cd lib && touch ../b", workdir: "/srv" }, ""),
      tool("shell", { command: "cd lib && touch c" }, ""),
      bash("cd src && touch d"),
      bash("cd nowhere", "bash: cd: nowhere: No such file or directory"),
      bash("(cd x && ls)"),
      bash("touch e"),
      write("", "f"),
      bash("cd /tmp", "Shell cwd was reset to /app"),
      bash("touch g"),
    ];
    const paths = ["/app/a", "/srv/b", "/app/lib/c", "/app/src/d", "/app/src/e", "/app/f", "/app/g"];
    expect(written(explain(declared(steps, { "process.working_directory": "/app" })))).toEqual(paths);
  });

  test("resolves against the folder that the model was told of, and a slice still takes it as written", () => {
    const run = explain(
      chat([system("<cwd>/app</cwd>"), user("Go."), call("write_file", { path: "src/a.ts", content: "" }, "ok")]),
    );
    expect(written(run)).toEqual([FILE]);
    expect(run.steps[3].subject).toBe("src/a.ts");
    expect(run.sliceSteps({ resource: ["src/a.ts"] })).toContain(4);
  });
});

test("a command that fails alike is the same command, however it is described and however long it took", () => {
  const build = (n, command = "npm run build") =>
    tool("Bash", { command, description: `Try ${n}` }, `Build failed in 1.${n}s`, { error: `Build failed in 1.${n}s` });
  const same = explain(declared([build(1), build(2), build(3)]));
  expect(same.findings.map(({ rule }) => rule)).toContain("blind-retry");
  expect(same.expansion.wasted.map(same.stepOf)).toEqual([2, 3]);
  expect(explain(declared([build(1), build(2, "npm run build -- -v"), build(3, "npx tsc")])).expansion.wasted).toEqual(
    [],
  );
});

test("a read is stale only if the agent neither read the file again nor made the change with an editor", () => {
  const look = (text) => call("Read", { file_path: FILE }, text);
  const sed = call("Bash", { command: `sed -i s/a/b/ ${FILE}` }, "");
  const change = (old_string) => call("Edit", { file_path: FILE, old_string, new_string: "ORD-7731-B" }, "ok");
  const isStale = (...turns) =>
    explain(chat([user("Go."), look("a ORD-7731-B"), ...turns, change("b")]))
      .why()
      .worldState.observations.some(({ overwrittenBy }) => overwrittenBy);
  expect([isStale(sed), isStale(sed, look("b ORD-7731-B")), isStale(change("a"))]).toEqual([true, false, false]);
});
