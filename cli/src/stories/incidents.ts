import {
  type Coverage,
  coverageLines,
  type Incident,
  type IncidentList,
  incidentCostWords,
  incidentTotals,
  judgeFailureWords,
  type NamedRun,
  oneLine,
  plural,
  recordWords,
  standingWords,
  type Tally,
  type TriageRequest,
  type TriageResult,
  triageWords,
} from "@headwater/model";
import type { Suggest } from "../options/search.ts";
import { indented, type Paragraph, type Story } from "../terminal/story.ts";
import { suggestions } from "./parts.ts";
import { runLabel, runOperand } from "./run-names.ts";
import { sparkline, timeWords } from "./search.ts";

/** `flags` repeat the filter that the list was made with. */
export function incidentsStory(list: IncidentList, flags: string[], suggest: Suggest): Story {
  const { runs, incidents, leads, omitted } = list;
  const [first] = [...incidents, ...leads];
  const { open, fixed, dismissed } = list.states;
  const states = `${open} open, ${fixed} fixed and ${dismissed} dismissed (--state lists each).`;
  if (runs === 0) return [[{ text: "No run matches." }]];
  if (!first) return [[{ text: open + fixed + dismissed > 0 ? states : `No incident among ${plural(runs, "run")}.` }]];
  const heading = incidentTotals(list);
  const untimed = [...incidents, ...leads].some((incident) => incident.untimed > 0);
  return [
    [{ text: heading, tone: "strong" }],
    incidents.length > 0
      ? [{ text: "Incidents, by likely cause, finding or error (inferred, unless a person named it)", tone: "strong" }]
      : [],
    ...incidents.map(groupLines),
    leads.length > 0
      ? [
          { text: "No clear cause", tone: "strong" },
          {
            text: "These are grouped by what they have in common. That is a place to look, and not a cause.",
            tone: "doubt",
          },
        ]
      : [],
    ...leads.map(groupLines),
    [
      ...(fixed + dismissed > 0 ? [states] : []),
      ...(omitted > 0 ? [`${plural(omitted, "lesser group")} left out (--limit shows more).`] : []),
      ...(untimed ? ["Runs with no real times are placed by when they were received, and show no trend."] : []),
    ].map((text) => ({ text, tone: "quiet" })),
    suggestions("Next", [
      ["The runs of the first group", suggest("runs", [], ["--incident", first.id, ...flags])],
      ["What its faults changed", suggest("blast-radius", [], ["--incident", first.id])],
      ["Where its newest run went wrong", suggest("blame", [runOperand(newestRun(first))])],
      ["Once it is fixed", suggest("incidents", [], ["--fix", first.id])],
    ]),
  ];
}

export function coverageStory(coverage: Coverage): Story {
  const failure = judgeFailureWords(coverage, timeWords);
  if (coverage.checks.runs === 0) return [];
  return [
    [
      { text: "What was checked", tone: "strong" },
      ...coverageLines(coverage).map(({ by, text, isGap }) => indented(`${by}: ${text}`, isGap ? "doubt" : undefined)),
      ...(failure ? [indented(failure, "bad")] : []),
    ],
  ];
}

export function triageStory(action: TriageRequest["action"], { triage }: TriageResult): Story {
  const standing = triage ? triageWords(triage, timeWords) : "It is open.";
  return [[{ text: action === "undo" ? `Undone. ${standing}` : standing }]];
}

const newestRun = ({ examples: [{ runId, traceId }] }: Incident): NamedRun => ({ id: runId, traceId });

function groupLines(incident: Incident): Paragraph {
  const { id, title, signature, runs, completedAlike, surfaces, tasks, examples } = incident;
  const shown = surfaces.map((surface) => ({ ...surface, value: surface.value || "no error" }));
  const cost = incidentCostWords(incident);
  const facts = [
    standingWords(incident, timeWords),
    signature.reason === "opinion" && "This is a model's opinion.",
    signature.clear && incident.rootCauseUnknown && "The root cause of this error is not known.",
    signature.agent && `Agent: ${oneLine(signature.agent, 80)}`,
    incident.untimed < runs && timesOf(incident),
    cost && `Model cost of these runs: ${cost}`,
    completedAlike === 0 && "No completed run was like this.",
    completedAlike && `${runs} of the ${plural(runs + completedAlike, "run")} like this failed.`,
    surfaces.some(({ value }) => value) &&
      `Showed as: ${shown.length === 1 ? shown[0].value : tallyWords(shown, runs, "; ")}`,
    tasks.length > 0 && `Tasks: ${tallyWords(tasks, runs, ", ")}`,
    ...incident.trackRecord.map(recordWords),
  ];
  return [
    {
      lead: `${id}  `,
      text: `${plural(runs, "run")}${incident.status === "reopened" ? ", reopened" : ""}: ${title}`,
      tone: signature.clear ? "bad" : "doubt",
    },
    ...facts.flatMap((fact) => (fact ? indented(fact) : [])),
    ...(signature.clear ? [indented(`Newest: ${oneLine(examples[0].headline, 300)}`, "quiet")] : []),
    indented(runLabel(newestRun(incident)), "command"),
  ];
}

function timesOf({ firstSeen, lastSeen, trend, series }: Incident): string {
  if (firstSeen === lastSeen) return `Seen at ${timeWords(lastSeen)}`;
  const course = trend === null ? "" : `; ${trend.replaceAll("-", " ")} ${sparkline(series)}`;
  return `First seen ${timeWords(firstSeen)}, last ${timeWords(lastSeen)}${course}`;
}

function tallyWords(tally: Tally, total: number, separator: string): string {
  const rest = total - tally.reduce((sum, { runs }) => sum + runs, 0);
  const words = tally.map(({ value, runs }) => `${oneLine(value, 160)}${runs > 1 ? ` (${runs} runs)` : ""}`);
  return words.join(separator) + (rest > 0 ? `${separator}and ${plural(rest, "other run")}` : "");
}
