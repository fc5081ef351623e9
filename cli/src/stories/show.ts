import {
  CERTAINTIES,
  capitalized,
  certaintyOf,
  type Diagnosis,
  type Exhibit,
  eventLine,
  eventTitle,
  exhibitLabel,
  needsAttention,
  oneLine,
  PRINCIPALS,
  passageWords,
  plural,
  type Report,
  type RunEvent,
  stepName,
  withFeedbackWords,
} from "@headwater/model";
import { indented, type Line, type Story, section } from "../terminal/story.ts";
import {
  bullet,
  capped,
  gapsSection,
  glimpse,
  handleOf,
  nextSection,
  room,
  runHeading,
  type Suggestion,
  type Telling,
} from "./parts.ts";
import { sizeOf } from "./report.ts";
import { trailSection } from "./trail.ts";

const MOST_STEPS = 40;
const ROW_LENGTH = 88;

/** As a run's page opens, and then its steps. */
export function showStory(report: Report, diagnosis: Diagnosis, steps: RunEvent[], telling: Telling): Story {
  const { problem, title, certainty, summary, finding, evidence, acrossRuns } = diagnosis;
  const others = report.findings.filter(({ rule, message }) => rule !== finding?.rule || message !== finding.message);
  return [
    [runHeading(report.run), { text: sizeOf(report) }],
    section(certainty ? `${title} [${CERTAINTIES[certainty].label}]` : title, [
      indented(summary, problem ? "bad" : undefined),
      ...(finding ? [indented(`What to do: ${finding.advice}`)] : []),
    ]),
    section(
      problem ? "Evidence" : "What happened",
      evidence.flatMap((exhibit) => exhibitLines(exhibit, diagnosis)),
    ),
    trailSection(acrossRuns),
    section(
      finding ? "Other findings" : "Findings",
      capped(others, 5, telling, (other) =>
        bullet(
          `${other.message} (${withFeedbackWords(other, other.severity, CERTAINTIES[certaintyOf(other)].label)})`,
          needsAttention(other) ? "bad" : undefined,
        ),
      ),
    ),
    section("Steps", stepLines(steps, diagnosis, telling)),
    gapsSection(report.gaps, telling),
    nextSection(nextSteps(diagnosis, telling), telling),
  ];
}

function exhibitLines(exhibit: Exhibit, diagnosis: Diagnosis): Line[] {
  const heading = `${exhibitLabel(exhibit, diagnosis)}: ${stepName(exhibit.event)}`;
  if (exhibit.sameAs) return [indented(`${heading}, as at step ${exhibit.sameAs}`)];
  return [
    indented(heading),
    ...exhibit.passages.map((passage) => {
      const { principal, fields } = passage;
      const who = capitalized(`${principal ? `${PRINCIPALS[principal].label} ` : ""}${passageWords(passage)}`);
      const words = fields.map(({ name, text }) => (name ? `${name}: ${text}` : text)).join(", ");
      return indented(`${who}: “${words}”`, principal === "third-party" ? "doubt" : "quiet", 2);
    }),
  ];
}

/** Of a long run, the steps that lead up to its problem. */
function stepLines(steps: RunEvent[], { evidence, attribution }: Diagnosis, telling: Telling): Line[] {
  const size = Math.min(steps.length, room(MOST_STEPS, telling));
  const symptom = evidence.find(({ event }) => event.id === attribution?.surface)?.event.step ?? 0;
  const from = Math.max(0, Math.min(symptom + 5, steps.length) - size);
  const width = `${steps.length}`.length;
  const leftOut = (count: number, where: string): Line[] =>
    count > 0 ? [indented(`… ${plural(count, `${where} step`)} (--all shows them)`, "quiet")] : [];
  const rows = steps.slice(from, from + size).map((event): Line => {
    const marks = [event.effect && "effect", event.status !== "ok" && event.status].filter(Boolean).join(", ");
    const title = oneLine(eventTitle(event), 60) + (marks && ` [${marks}]`);
    return {
      lead: `  ${`${event.step}`.padStart(width)}  `,
      text: oneRow(title, event),
      tone: event.status === "error" ? "bad" : undefined,
    };
  });
  return [...leftOut(from, "earlier"), ...rows, ...leftOut(steps.length - from - size, "later")];
}

function oneRow(title: string, event: RunEvent): string {
  const left = ROW_LENGTH - title.length;
  const line = left < 50 ? oneLine(eventLine(event), left) : glimpse(event, left);
  return `${title}  ${line}`.trimEnd();
}

function nextSteps({ attribution, evidence }: Diagnosis, { command }: Telling): Suggestion[] {
  const { event } = evidence.findLast(({ parts }) => parts.includes("symptom") || parts.includes("effect")) ?? {};
  const next: Suggestion[] = [];
  if (attribution) next.push(["Every suspect", command("blame")]);
  if (event) next.push([`Why ${stepName(event)} happened`, command("why", handleOf(event))]);
  return next;
}
