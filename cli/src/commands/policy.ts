import { analyze } from "@headwater/analyzer";
import { groupBy, InputError, listed, oneLine, type Policy, plural } from "@headwater/model";
import { draftPolicy } from "@headwater/server/judge";
import { Command } from "commander";
import { askServer } from "../client.ts";
import { type FileRun, readRuns } from "../files/read-runs.ts";
import { TERMINAL } from "../files/trace-files.ts";
import { draftYaml } from "../judge/draft-yaml.ts";
import { type LocalJudgeFlags, localJudge, withLocalJudge } from "../judge/local-judge.ts";
import { storedRun } from "../judge/stored-run.ts";
import { type LimitOptions, limitsOf, notEmpty, urlOption, withLimits } from "../options/common.ts";
import { printText, tell } from "../terminal/output.ts";

interface DraftFlags extends LocalJudgeFlags, LimitOptions {
  url: string;
  agent?: string;
  service?: string;
}

const STORED_RUNS = 100;

export function policyCommand(): Command {
  const policy = new Command("policy").description("work with policies");
  withLimits(withLocalJudge(policy.command("draft")), ["valueBytes", "valueDepth", "events"])
    .description("have the judge draft a policy from an agent's instructions, and try it on the agent's runs")
    .argument("[file...]", `trace files, or folders of them (default: the server's latest ${STORED_RUNS} runs)`)
    .option("--agent <name>", "only this agent's runs", notEmpty)
    .option("--service <name>", "only this service's runs", notEmpty)
    .addOption(urlOption())
    .action(draft);
  return policy;
}

async function draft(files: string[], flags: DraftFlags): Promise<void> {
  const { judge, redacted, asking } = await localJudge(flags, { ofStoredRuns: files.length === 0 });
  const all: FileRun[] = [];
  for await (const run of runsOf(files, flags)) all.push({ ...run, records: redacted(run.records) });
  const analysed = (runs: FileRun[], policy?: Policy) =>
    runs.map(({ id, records }) => analyze(id, records, { maxEvents: flags.maxEvents, policies: policy && [policy] }));

  const owners = analysed(all).map(({ described: { service, agent } }, at) => ({ service, agent, run: all[at] }));
  const wanted = owners.filter((one) =>
    (["service", "agent"] as const).every((key) => (flags[key] ?? one[key]) === one[key]),
  );
  const agents = [...groupBy(wanted, ({ service, agent }) => JSON.stringify([service, agent])).values()];
  if (agents.length === 0) throw new InputError("No run matches, so there is nothing to draft from.");
  if (agents.length > 1) {
    const names = agents.map(([{ service, agent }]) =>
      oneLine([service, agent].filter(Boolean).join("/") || "unnamed", 60),
    );
    throw new InputError(
      `These runs are of ${agents.length} agents: ${listed(names, 8)}. Choose one with --service and --agent.`,
    );
  }

  const [{ service, agent }] = wanted;
  const runs = wanted.map(({ run }) => run);
  tell(`Sending the agent's instructions and sample calls to ${judge.model} at ${judge.url}.`);
  const drafted = await asking((complete) => draftPolicy(judge, complete, (policy) => analysed(runs, policy)));
  await printText(await draftYaml({ ...drafted, policy: { service, agent, ...drafted.policy } }, judge.model));
  const { rules, rejected, flagged } = drafted;
  tell(
    `${plural(rules.length, "rule")} drafted, and ${rejected.length} left out. They flag ${flagged} of ${plural(runs.length, "run")}.`,
  );
}

async function* runsOf(files: string[], { url, service, agent, ...limits }: DraftFlags): AsyncGenerator<FileRun> {
  if (files.length > 0) return yield* readRuns(files, limitsOf(limits), TERMINAL);
  const { runs } = await askServer(url)("runs", { service, agent, limit: STORED_RUNS });
  for (const { traceIds } of runs) yield await storedRun(url, traceIds[0], limitsOf(limits));
}
