import {
  checked,
  type IncidentFilter,
  IncidentState,
  InputError,
  type RunScope,
  TriageRequest,
  TriageResult,
} from "@headwater/model";
import { type Command, Option } from "commander";
import { askServer, callApi } from "../client.ts";
import { notEmpty, type ServerFlags, wholeNumber } from "../options/common.ts";
import { RUN_FILTERS, searchCommand, suggestAt } from "../options/search.ts";
import { coverageStory, incidentsStory, triageStory } from "../stories/incidents.ts";
import { trackRecordStory } from "../stories/track-record.ts";
import { printJson, printStory } from "../terminal/output.ts";
import { userName } from "./annotate.ts";

const ACTIONS = {
  confirm: "say that this incident is real; it stays in the inbox",
  dismiss: "take this incident out of the inbox and stop its alerts, whatever runs join it",
  fix: "mark this incident as fixed; it is reopened, and alerts, if a run that starts later has the same fault",
  reopen: "put this incident back in the inbox",
  undo: "take back the last that was said of this incident",
} satisfies Record<TriageRequest["action"], string>;

type TriageFlags = Partial<Record<TriageRequest["action"], string>> & Pick<TriageRequest, "run" | "fixedAt" | "by">;

export function incidentsCommand(): Command {
  const actions = Object.keys(ACTIONS) as TriageRequest["action"][];
  const command = searchCommand("incidents", RUN_FILTERS)
    .description("list the incidents, worst first, or confirm one, dismiss it or mark it as fixed")
    .addOption(
      new Option("--state <state>", "which incidents to list (default: open)").choices([
        ...IncidentState.options,
        "all",
      ]),
    )
    .option("--limit <n>", "how many incidents to list, and how many leads", wholeNumber(1, 1000), 20);
  for (const action of actions) {
    const others = actions.filter((other) => other !== action);
    command.addOption(new Option(`--${action} <id>`, ACTIONS[action]).argParser(notEmpty).conflicts(others));
  }
  return command
    .option("--run <run>", "with --confirm or --dismiss: the run that you looked at, for the track record", notEmpty)
    .option("--fixed-at <time>", "with --fix: when the fix took effect, such as 2h (default: now)", notEmpty)
    .option("--by <name>", "who says so (default: your user name)", notEmpty)
    .action(async ({ url, json, run, fixedAt, by, ...given }: IncidentFilter & TriageFlags & ServerFlags) => {
      const action = actions.find((one) => given[one]);
      if (!action && (run ?? fixedAt ?? by))
        throw new InputError("--run, --fixed-at and --by go with --confirm, --dismiss, --fix or --reopen.");
      if (!action) return listIncidents(given, { url, json });
      const request = checked(TriageRequest, { action, run, fixedAt, by: by ?? userName() }, "request");
      const path = `incidents/${encodeURIComponent(given[action] ?? "")}/triage`;
      const result = await callApi(url, { path, body: JSON.stringify(request), reply: TriageResult });
      await (json ? printJson(result) : printStory(triageStory(action, result)));
    });
}

async function listIncidents(query: IncidentFilter, { url, json }: ServerFlags): Promise<void> {
  const list = await askServer(url)("incidents", query);
  if (json) return printJson(list);
  const { limit: _, incident: __, state: ___, ...filter } = query;
  const flags = Object.entries(filter).flatMap(([name, value]) =>
    value === true
      ? `--${name.replace(/[A-Z]/g, "-$&").toLowerCase()}`
      : [value].flat().flatMap((one) => [`--${name}`, `${one}`]),
  );
  const { since, until, service, agent, task } = query;
  const coverage = await askServer(url)("coverage", { since, until, service, agent, task });
  await printStory([...incidentsStory(list, flags, suggestAt(url)), ...coverageStory(coverage)]);
}

export function trackRecordCommand(): Command {
  return searchCommand("track-record", {})
    .description("count each rule's, check's and judge's findings, and how many people confirmed and dismissed")
    .option("--limit <n>", "how many sources to list", wholeNumber(1, 1000), 100)
    .action(async ({ url, json, ...query }: RunScope & ServerFlags & { limit: number }) => {
      const record = await askServer(url)("trackRecord", query);
      await (json ? printJson(record) : printStory(trackRecordStory(record)));
    });
}
