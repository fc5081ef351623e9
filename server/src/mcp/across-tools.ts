// The questions about several runs.
import {
  BlastQuery,
  type Incident,
  IncidentFilter,
  isoTime,
  RunFilter,
  runHandle,
  type StepSummary,
  type TouchedRun,
} from "@headwater/model";
import { z } from "zod";
import { Paged } from "./bounded.ts";
import { offset, run, runLine, stepLine, type Tool, tool } from "./tool.ts";

const limit = z.int().min(1).max(20).default(10);
const TIMES = "`since` and `until` take ISO, a date, or an age such as 2h.";
const SMALLER_PAGE = "Call again with a smaller limit or a narrower query.";

export const ACROSS_TOOLS: Tool[] = [
  tool({
    name: "find_runs",
    description: `Lists the server's runs, newest first. If \`totalIsLowerBound\`, at least \`total\` match. ${TIMES} For the next page, pass \`nextCursor\` as \`cursor\`.`,
    input: RunFilter.extend({ limit }),
    forMore: SMALLER_PAGE,
    async answer({ ask }, filter) {
      const page = await ask("runs", filter);
      return { ...page, runs: page.runs.map(runLine) };
    },
  }),

  tool({
    name: "incidents",
    description: `Failed runs grouped by their likely cause. \`leads\` group those with no clear cause, and are only places to look. find_runs with \`incident\` lists a group's runs. ${TIMES}`,
    input: IncidentFilter.extend({ limit }),
    forMore: SMALLER_PAGE,
    async answer({ ask }, filter) {
      const { buckets: _, incidents, leads, ...counts } = await ask("incidents", filter);
      return { ...counts, incidents: incidents.map(incidentLine), leads: leads.map(incidentLine) };
    },
  }),

  tool({
    name: "blast_radius",
    description: `The runs that consumed one resource, value, tool or lease, and their effects that depend on it. \`laterEffects\` came after it with no recorded dependency. \`onward\` runs read what a dependent step wrote. \`erasedRuns\` and \`unanalysedRuns\` may have consumed it too. ${TIMES} For the next page, pass \`nextCursor\` as \`cursor\`.`,
    input: BlastQuery.extend({ limit }),
    forMore: `${SMALLER_PAGE} slice with \`impact\` lists one run's steps.`,
    async answer({ ask }, query) {
      const radius = await ask("blastRadius", query);
      const names = (steps: StepSummary[]): string[] =>
        steps.map(({ step, name, status }) => `${step} ${name} (${status})`);
      const line = ({ run, consumers, dependentEffects, laterEffects }: TouchedRun): object => ({
        ...runLine(run),
        consumers: names(consumers),
        dependentEffects: names(dependentEffects),
        laterEffects: names(laterEffects),
      });
      const onward = radius.onward.map((touched) => ({ ...line(touched), via: touched.via.resource }));
      return { ...radius, runs: radius.runs.map(line), onward };
    },
  }),

  tool({
    name: "diff",
    description: "Where two runs part, such as a passing and a failing try at one task, and the steps that differ.",
    input: z.strictObject({ a: run, b: run, offset }),
    forMore: "get_event gives a step in full.",
    async answer({ ask }, { a, b, offset }) {
      const { summary, rows, caveats, firstDivergence, firstEffectDivergence, firstResultDivergence } = await ask(
        "diff",
        { run: a, other: b },
      );
      const differing = rows
        .filter(({ change }) => change !== "same")
        .map((row) => ({ ...row, a: row.a && stepLine(row.a), b: row.b && stepLine(row.b) }));
      return {
        summary,
        firstDivergence: firstDivergence?.message,
        firstEffectDivergence: firstEffectDivergence?.message,
        firstResultDivergence: firstResultDivergence?.message,
        caveats,
        sameSteps: rows.length - differing.length,
        differing: new Paged(differing, offset),
      };
    },
  }),
];

export const FILE_TOOL = tool({
  name: "find_runs_in_file",
  description:
    "Lists the runs in a local trace file or folder, with no server. The tools about a run take the ids that it gives.",
  input: z.strictObject({ path: z.string().min(1), offset }),
  forMore: "Name one file.",
  async answer(source, { path, offset }) {
    const runs = (await source.runsInFile?.(path)) ?? [];
    return { total: runs.length, runs: new Paged(runs.map(runLine), offset) };
  },
});

function incidentLine({
  id,
  title,
  runs,
  completedAlike,
  trend,
  firstSeen,
  lastSeen,
  surfaces,
  examples,
}: Incident): object {
  const [first, last] = [firstSeen, lastSeen].map(isoTime);
  const newest = examples.map(({ runId, traceId, event }) => ({ run: runHandle({ id: runId, traceId }), event }));
  return { id, title, runs, completedAlike, trend, firstSeen: first, lastSeen: last, surfaces, examples: newest };
}
