import { randomUUID } from "node:crypto";
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, extname, join } from "node:path";
import { expect, onTestFinished, vi } from "vitest";
import { ROOT, start } from "../support/process.ts";

const FOLDER = join(ROOT, "examples", "frameworks");

/** Whatever the developer's shell holds, no framework reports to its maker. */
const NO_TELEMETRY = {
  LANGSMITH_TRACING: "false",
  LANGSMITH_TRACING_V2: "false",
  LANGCHAIN_TRACING: "false",
  LANGCHAIN_TRACING_V2: "false",
  OPENAI_API_KEY: "",
  HF_HUB_DISABLE_TELEMETRY: "1",
  HF_HUB_OFFLINE: "1",
  AWS_EC2_METADATA_DISABLED: "true",
};

/** Compiling a framework takes many times as long as running its example, so it is done once, whatever the shell says. */
const KEEP_BYTECODE = { PYTHONDONTWRITEBYTECODE: "", PYTHONPYCACHEPREFIX: join(FOLDER, "python", ".venv", "bytecode") };

export const sourceOf = (file) => readFileSync(join(FOLDER, file), "utf8");

/** A copy of an example with each `[text, replacement]` made. It lies beside the example, to share its packages. */
function edited(file, edits) {
  let source = sourceOf(file);
  for (const [text, replacement] of edits) {
    expect(source).toContain(text);
    source = source.replace(text, replacement);
  }
  const path = join(FOLDER, dirname(file), `.edited-${randomUUID()}${extname(file)}`);
  writeFileSync(path, source);
  onTestFinished(() => rmSync(path));
  return path;
}

/** Starts an example, and follows the one run that it must make. */
export async function startExample(service, file, edits = [], variables = {}, venv = ".venv") {
  const listRuns = async () => (await service.json("/api/v1/runs?limit=100")).runs;
  const earlier = new Set((await listRuns()).map(({ id }) => id));
  const path = edits.length > 0 ? edited(file, edits) : join(FOLDER, file);
  const python = join(FOLDER, "python", venv, "bin", "python");
  const [command, ...args] = file.endsWith(".py") ? [python, path] : [process.execPath, "--import", "tsx", path];
  const address = { HEADWATER_URL: service.url, OTEL_EXPORTER_OTLP_ENDPOINT: service.url };
  const env = { ...NO_TELEMETRY, ...KEEP_BYTECODE, ...variables, ...address };
  const { child, output, ended } = start(command, args, { cwd: dirname(path), env, stdin: "pipe" });
  onTestFinished(() => void child.kill());

  /** Spans arrive in batches and are summarised in the background, so this waits for the list to show `expected`. */
  async function runOnceIt(expected) {
    const summary = await vi.waitFor(
      async () => {
        const runs = (await listRuns()).filter(({ id }) => !earlier.has(id));
        expect(runs).toMatchObject([expected]);
        return runs[0];
      },
      { timeout: 120_000, interval: 100 },
    );
    const [report, why] = await Promise.all(
      ["report", "why"].map((part) => service.json(`/api/v1/runs/${summary.id}/${part}`)),
    );
    return { report, why };
  }

  return {
    runOnceIt,
    asks: () => vi.waitFor(() => expect(output.stdout, output.stderr).toContain("(yes/no)"), { timeout: 120_000 }),
    answer: (text) => child.stdin.write(`${text}\n`),
    async succeeds() {
      child.stdin.end();
      expect(await ended).toMatchObject({ status: 0, stderr: "" });
    },
  };
}
