#!/usr/bin/env node
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { setFlagsFromString } from "node:v8";
import { Command } from "commander";
import { analyzeCommand } from "./commands/analyze.ts";
import { annotateCommand, confirmCommand, dismissCommand } from "./commands/annotate.ts";
import { auditCommand } from "./commands/audit.ts";
import { backupCommand, restoreCommand } from "./commands/backup.ts";
import { blameCommand } from "./commands/blame.ts";
import { blastRadiusCommand, resourceEdgesCommand } from "./commands/blast-radius.ts";
import { casesCommand } from "./commands/cases.ts";
import { compareCommand, scorecardCommand, survivalCommand } from "./commands/cohorts.ts";
import { deadLettersCommand } from "./commands/dead-letters.ts";
import { diffCommand } from "./commands/diff.ts";
import { eraseCommand } from "./commands/erase.ts";
import { experimentCommand } from "./commands/experiment.ts";
import { exportCommand } from "./commands/export.ts";
import { holdsCommand } from "./commands/holds.ts";
import { importCommand } from "./commands/import.ts";
import { incidentsCommand, trackRecordCommand } from "./commands/incidents.ts";
import { keysCommand } from "./commands/keys.ts";
import { mcpCommand } from "./commands/mcp.ts";
import { policyCommand } from "./commands/policy.ts";
import { retentionCommand } from "./commands/retention.ts";
import { runsCommand } from "./commands/runs.ts";
import { scoreCommand } from "./commands/score.ts";
import { serveCommand } from "./commands/serve.ts";
import { showCommand } from "./commands/show.ts";
import { impactCommand, sliceCommand } from "./commands/slice.ts";
import { stepsCommand } from "./commands/steps.ts";
import { testCommand } from "./commands/test.ts";
import { trendsCommand } from "./commands/trends.ts";
import { whyCommand } from "./commands/why.ts";
import { reportFailure } from "./failure.ts";
import { cleanLines } from "./terminal/clean.ts";

// Built, this file is dist/headwater.js.
const distDir = fileURLToPath(new URL(".", import.meta.url));
const { description, version } = JSON.parse(readFileSync(new URL("../package.json", import.meta.url), "utf8"));

const program = new Command("headwater")
  .description(description)
  .version(version)
  // After a command's name, `--version` is that command's filter.
  .enablePositionalOptions()
  .exitOverride()
  .showHelpAfterError("Add --help to see the usage.")
  .configureOutput({ outputError: (text, write) => write(cleanLines(text)) });

// Node's `fetch` parses replies in WebAssembly. V8 would go on to optimise that, and the command could not end before.
program.hook("preSubcommand", (_, command) => {
  if (command.name() !== "serve") setFlagsFromString("--liftoff-only");
});

const commands = [
  serveCommand(distDir, version),
  analyzeCommand(),
  importCommand(),
  runsCommand(),
  trendsCommand(),
  showCommand(),
  stepsCommand(),
  incidentsCommand(),
  trackRecordCommand(),
  blastRadiusCommand(),
  resourceEdgesCommand(),
  whyCommand(),
  blameCommand(),
  experimentCommand(),
  casesCommand(),
  testCommand(),
  confirmCommand(),
  dismissCommand(),
  annotateCommand(),
  scoreCommand(),
  policyCommand(),
  sliceCommand(),
  impactCommand(),
  exportCommand(),
  diffCommand(),
  compareCommand(),
  survivalCommand(),
  scorecardCommand(),
  mcpCommand(version),
  auditCommand(),
  eraseCommand(),
  retentionCommand(),
  holdsCommand(),
  keysCommand(),
  deadLettersCommand(),
  backupCommand(),
  restoreCommand(),
];
for (const command of commands) {
  for (const each of [command, ...command.commands]) each.copyInheritedSettings(program);
  program.addCommand(command);
}

// Never process.exit(): it would cut off output that a pipe has not taken yet.
await program.parseAsync().catch(reportFailure);
