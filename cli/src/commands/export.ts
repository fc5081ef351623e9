import { stat } from "node:fs/promises";
import { exportAnalysis } from "@headwater/analyzer";
import { encodeOtlpDocument } from "@headwater/collector";
import { ExportFormat, InputError } from "@headwater/model";
import { Command, Option } from "commander";
import { download } from "../client.ts";
import { analyzeFileRun } from "../files/file-analysis.ts";
import { writeOut } from "../files/out-file.ts";
import { readOneRun } from "../files/trace-files.ts";
import { limitsOf } from "../options/common.ts";
import { analyzeOptionsOf, checkRunName, namesFile, type SubjectOptions, withSubject } from "../subject.ts";
import { safeJson } from "../terminal/clean.ts";

interface ExportOptions extends SubjectOptions {
  format: ExportFormat;
  out?: string;
}

export function exportCommand(): Command {
  return withSubject(new Command("export"))
    .description("write a run as W3C PROV-JSON, as OTLP JSON, or as a CSV of its effects")
    .addOption(new Option("--format <format>", "what to write").choices(ExportFormat.options).makeOptionMandatory())
    .option("--out <file>", "where to write it (default: standard output)")
    .action(async (name: string, options: ExportOptions) => {
      const text = await (namesFile(name) ? fromFile(name, options) : fromServer(name, options));
      await writeOut(options.out, options.format === "csv" ? text : `${safeJson(JSON.parse(text))}\n`);
    });
}

async function fromFile(name: string, options: ExportOptions): Promise<string> {
  const { format, failed, policy } = options;
  if (format === "otlp" && (failed || policy))
    throw new InputError("--failed and --policy change the analysis, and OTLP holds only the records.");
  if (options.out !== undefined && (await isSameFile(name, options.out)))
    throw new InputError(`--out would overwrite ${name}, the file that is being exported.`);
  const run = await readOneRun(name, options.run, limitsOf(options));
  if (format === "otlp") return encodeOtlpDocument(run.records);
  return exportAnalysis(analyzeFileRun(run, await analyzeOptionsOf(options)), format);
}

async function isSameFile(...paths: [string, string]): Promise<boolean> {
  const [a, b] = await Promise.all(paths.map((path) => stat(path, { bigint: true }).catch(() => undefined)));
  return a !== undefined && a.ino === b?.ino && a.dev === b.dev;
}

function fromServer(id: string, options: ExportOptions): Promise<string> {
  checkRunName(id, options);
  return download(options.url, `runs/${encodeURIComponent(id)}/export/${options.format}`);
}
