// What the judge is given of a run. The same run gives the same text, whatever the judge or people have said of it.
import { type Finding, needsAttention, oneLine } from "@headwater/model";
import type { Run } from "../../link/run.ts";
import type { Event } from "../../read/event.ts";
import { fitIn, marked, type ShownStep, shownSteps } from "./shown-steps.ts";
import { type Window, windowsOf } from "./windows.ts";

export interface ReviewRequests {
  /** None if the run holds no content. */
  requests: { text: string; shown: { step: number; event: string; text: string }[] }[];
  steps: number;
  unreadSteps: number;
  /** The failure whose cause is asked for. */
  surface?: string;
  /** The trace that an opinion is kept in. */
  traceId: string;
}

/** What the cause is asked of: the run's failure, or a finding or step that may be no fault at all. */
interface Subject {
  event: Event;
  isFailure: boolean;
}

/** A longer step is shortened, so that a window holds several. */
const SHARE_OF_ONE_STEP = 0.15;
const MOST_FINDINGS = 8;
/** For the findings and the closing words. */
const SHARE_OF_STEPS = 0.9;

/** `room` is the characters that one request may take. */
export function reviewRequests(run: Run, all: Finding[], subject: Subject | undefined, room: number): ReviewRequests {
  const findings = all.filter((finding) => finding.basis !== "model" && needsAttention(finding));
  const faulted = new Set(findings.map(({ events }) => events[0]));
  const [last, surface] = [run.steps.at(-1), subject?.event];
  const weight = (event: Event): number =>
    event === surface || event === last ? 1e9 : faulted.has(event.id) ? 1000 : event.effect || event.error ? 1 : 0;
  const steps = run.steps.some(hasContent) ? fitted(run, room * SHARE_OF_STEPS) : [];
  const windows = steps.length > 0 ? windowsOf(steps, room * SHARE_OF_STEPS, weight) : [];
  return {
    requests: windows.map((window) => ({
      text: textOf(window, window.own.length === steps.length, run, findings, subject),
      shown: window.shown.map(({ event, text }) => ({ step: event.step ?? 0, event: event.id, text })),
    })),
    steps: run.steps.length,
    unreadSteps:
      steps.length - new Set(windows.flatMap(({ shown }) => shown.filter(({ isShortened }) => !isShortened))).size,
    surface: surface?.id,
    traceId: run.traceIds[0],
  };
}

const hasContent = ({ input, output }: Event): boolean => Boolean(input || output);

function fitted(run: Run, room: number): ShownStep[] {
  const whole = shownSteps(run, room);
  return fitIn(whole, room) ? whole : shownSteps(run, room * SHARE_OF_ONE_STEP);
}

function textOf({ own, shown }: Window, isWhole: boolean, run: Run, findings: Finding[], subject?: Subject): string {
  const ids = new Set(own.map(({ event }) => event.id));
  const noticed = findings.filter(({ events }) => ids.has(events[0])).slice(0, MOST_FINDINGS);
  const [from, to] = [own[0], own[own.length - 1]].map(({ event }) => event.step);
  const parts = [
    isWhole
      ? "# The run"
      : `# Part of a run of ${run.steps.length} steps\nJudge steps ${from} to ${to}. The others are context, and more steps that you are not shown came between them.`,
    ...shown.map(({ block }) => block),
    "# End of the run",
    isIncomplete(run) && "Some of the run was not recorded, or was erased. What is missing is no fault.",
    noticed.length > 0 &&
      `Simple rules noticed the following. They can be wrong, and they miss much.\n${noticed.map(({ message }) => marked(oneLine(message, 400))).join("\n")}`,
    questionAbout(subject),
  ];
  return parts.filter(Boolean).join("\n\n");
}

function questionAbout(subject: Subject | undefined): string {
  if (!subject) return "Nothing says how this run turned out. Give its faults, if it has any, and null for the cause.";
  const { step } = subject.event;
  return subject.isFailure
    ? `This run is known to have gone wrong${step ? `, which showed by step ${step}` : ""}. Give its faults, and the cause.`
    : `Somebody asks about step ${step ?? 0}, which may or may not be wrong. Give the run's faults, if it has any. As the cause, give the mistake at or before that step which led to it, or null if there is none.`;
}

const isIncomplete = ({ gaps }: Run): boolean =>
  (["content-not-captured", "content-cut", "content-erased", "event-limit", "sequence-hole"] as const).some((kind) =>
    gaps.has(kind),
  );
