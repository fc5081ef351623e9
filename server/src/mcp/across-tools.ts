// The questions about several runs.
import {
  BlastQuery,
  type Incident,
  IncidentFilter,
  isoTime,
  RunFilter,
  runHandle,
  type StepSummary,
  splitWords,
  type TouchedRun,
  TREND_MEASURES,
  type TrendFigures,
  TrendQuery,
  type TrendSeries,
  trendGaps,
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
    description: `Lists the server's runs, newest first, or with \`sort\` the costliest, longest or largest first. If \`totalIsLowerBound\`, at least \`total\` match. ${TIMES} For the next page, pass \`nextCursor\` as \`cursor\`.`,
    input: RunFilter.extend({ limit }),
    forMore: SMALLER_PAGE,
    async answer({ ask }, filter) {
      const page = await ask("runs", filter);
      return {
        ...page,
        runs: page.runs.map(({ user, usage, pricedUsd, ...run }) => ({
          ...runLine({ ...run, usage }),
          user,
          ...(filter.sort && {
            usage,
            pricedUsd,
            start: run.start && isoTime(run.start),
            end: run.end && isoTime(run.end),
          }),
        })),
      };
    },
  }),

  tool({
    name: "trends",
    description: `Cost, tokens, latency, runs, error rate and finding rate, in all and \`by\` agent, service, model, tool, user or version. \`overTime\` gives \`metric\` (for latency, p95 in ms) for each of the periods that begin at \`periods\`. Null is unknown, and \`gaps\` says what is left out. find_runs takes the same filters. ${TIMES}`,
    input: TrendQuery.extend({ limit: limit.default(8) }),
    forMore: "Call again with a smaller limit or a longer interval.",
    async answer({ ask }, query) {
      const trends = await ask("trends", query);
      const { metric = "cost" } = query;
      const { of } = TREND_MEASURES[metric === "latency" ? "p95" : metric];
      const line = ({ total, points }: TrendSeries): TrendFigures & { overTime: (number | null)[] } => ({
        ...total,
        overTime: points.map(of).map((value) => value && Number(value.toPrecision(5))),
      });
      const { by, periods, all, groups, other } = trends;
      return {
        metric,
        note: splitWords(by),
        gaps: trendGaps(trends),
        all: line(all),
        other: other && { groups: other.groups, ...line(other) },
        groups: groups.map((group) => ({ value: group.value, ...line(group) })),
        periods: periods.map(({ start }) => isoTime(start)),
      };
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
  status,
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
  return {
    id,
    title,
    status,
    runs,
    completedAlike,
    trend,
    firstSeen: first,
    lastSeen: last,
    surfaces,
    examples: newest,
  };
}
