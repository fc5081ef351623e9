import { lasting, oneLine, outOf, percent, plural, type Scorecard, type ScoreLine } from "@headwater/model";
import { indented, type Line, type Story } from "../terminal/story.ts";
import { table } from "../terminal/table.ts";
import { type Listing, room } from "./parts.ts";

type Agent = Scorecard["agents"][number];

export function scorecardStory({ agents, omittedAgents }: Scorecard, listing: Listing): Story {
  if (agents.length === 0) return [[{ text: "No run matches." }]];
  const shown = agents.slice(0, room(5, listing));
  const more = `… and ${plural(agents.length - shown.length, "more agent")} (--all shows them)`;
  return [
    ...shown.flatMap(agentStory),
    shown.length < agents.length ? [{ text: more, tone: "quiet" }] : [],
    omittedAgents > 0
      ? [{ text: `Left out: ${plural(omittedAgents, "agent")} with fewer runs. Name one with --agent.`, tone: "doubt" }]
      : [],
  ];
}

function agentStory({ service, agent, runs, rates, timeToRecover, capabilities }: Agent): Story {
  const name = [...new Set([agent, service])].flatMap((part) => (part === null ? [] : oneLine(part, 60))).join(" in ");
  const unmeasured = [...rates, ...capabilities].filter(({ value }) => value === null).map((line) => line.name);
  return [
    [
      { text: `${name || "Runs that name no agent"}: ${plural(runs, "run")}`, tone: "strong" },
      ...scoreTable("Rate", rates),
      ...recoveryLines(timeToRecover),
    ],
    scoreTable("Capability", capabilities),
    unmeasured.length > 0 ? [indented(`Nothing in the traces to count for: ${unmeasured.join(", ")}.`, "quiet")] : [],
  ];
}

function scoreTable(heading: string, lines: ScoreLine[]): Line[] {
  const rows = lines.flatMap(({ name, value, numerator, denominator, of, counts }) =>
    value === null ? [] : [[name, percent(value), `${outOf({ numerator, denominator })} ${of} ${counts}`]],
  );
  return rows.length > 0 ? table([[heading, "", ""], ...rows]) : [];
}

function recoveryLines({ ms, steps }: Agent["timeToRecover"]): Line[] {
  const means = [
    ms.value === null
      ? []
      : `${lasting(ms.value)}, over ${plural(ms.denominator, "timed recovery", "timed recoveries")}`,
    steps.value === null
      ? []
      : `${plural(steps.value, "step")}, over ${plural(steps.denominator, "recovery", "recoveries")}`,
  ].flat();
  return means.length > 0 ? [indented(`Mean time to recover: ${means.join("; ")}.`)] : [];
}
