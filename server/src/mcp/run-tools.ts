// The questions about one run.
import {
  BlameQuery,
  eventRefText,
  FileQuery,
  type Hop,
  isoTime,
  type Json,
  needsAttention,
  reviewWords,
  runAndEvent,
  SliceQuery,
  type Statement,
  WHY_PARTS,
  whatIsKnown,
} from "@headwater/model";
import { z } from "zod";
import { Paged } from "./bounded.ts";
import { eventName, gapLines, type Handle, handles, offset, run, stepLine, type Tool, tool } from "./tool.ts";

const PARTS = ["input", "output", "records"] as const;

const hopLine = ({ text, writer, origin }: Hop): object => ({
  text,
  inferred: true,
  run: eventRefText({ run: writer.run, event: origin ?? writer.event }),
});

const told = ({ statements }: { statements: Statement[] }, handle: (id: string) => Handle): object[] =>
  statements.map(({ events, ...statement }) => ({ ...statement, steps: events.map(handle) }));

export const REVIEW_TOOL = tool({
  name: "review_run",
  description:
    "Have the server's judge, a language model, review a stored run. It costs tokens, unless the run has been reviewed as it stands. get_run then gives its findings.",
  input: z.strictObject({ run }),
  spends: true,
  forMore: "get_run gives the findings.",
  answer: async ({ review }, { run }) => ({ review: reviewWords(await review?.(run)) }),
});

export const RUN_TOOLS: Tool[] = [
  tool({
    name: "get_run",
    description: "A run's verdict, its findings, what it changed, its scores and what people said of it. Start here.",
    input: z.strictObject({ run, offset }),
    forMore: "slice lists steps, a page at a time.",
    async answer({ ask }, { run, offset }) {
      const {
        events,
        attribution,
        findings,
        effects,
        annotations,
        scores,
        gaps,
        review,
        usage,
        run: about,
      } = await ask("report", { run });
      const handle = handles(events);
      const { name, status, service, agent, start, end } = about;
      const flagged = findings.some(needsAttention) ? ", but see its findings" : "";
      return {
        ...{ name, status, service, agent, start: start && isoTime(start), end: end && isoTime(end), usage },
        steps: events.filter((event) => event.step).length,
        verdict: attribution?.summary ?? `${whatIsKnown(gaps)} shows no failure${flagged}.`,
        review: reviewWords(review),
        findings: new Paged(
          findings.map(({ events, quotes, ...finding }) => ({
            ...finding,
            steps: events.map(handle),
            quotes: quotes?.map(({ event, text }) => ({ step: handle(event), text })),
          })),
          offset,
        ),
        effects: new Paged(
          effects.map(({ event, reason: _, arguments: __, ...effect }) => ({ step: handle(event), ...effect })),
          offset,
        ),
        annotations: new Paged(
          annotations
            .toReversed()
            .map(({ at, event, ...said }) => ({ ...said, at: isoTime(at), step: event && handle(event) })),
          offset,
        ),
        scores: new Paged(
          scores
            .toSorted((a, b) => Number(b.isLow) - Number(a.isLow))
            .map(({ at, event, ...score }) => ({
              ...score,
              at: at === "0" ? null : isoTime(at),
              step: event && handle(event),
            })),
          offset,
        ),
        gaps: gapLines(gaps),
      };
    },
  }),

  tool({
    name: "blame",
    description:
      "Where a failure showed, and the ranked steps where it may have begun, with evidence. It also explains any `finding` or `event`, and by default the worst finding of a run that did not fail. The ranking is inferred, and a score is not a probability. `named-cause` means that a person chose the first suspect, `judgedBy` that a model did, and `testedOn` that an experiment bears it out.",
    input: BlameQuery.extend({ run, event: eventName.optional() }),
    forMore: "slice with `impact` set to the suspect lists all that it led to.",
    async answer({ ask }, { run, event, ...query }) {
      const { attribution, acrossRuns, events, gaps } = await ask("blame", {
        ...query,
        ...runAndEvent(run, event?.toString()),
      });
      if (!attribution) return { summary: `${whatIsKnown(gaps)} shows no failure to explain.`, gaps: gapLines(gaps) };
      const handle = handles(events);
      const line = (id: string): object | undefined => events.filter((event) => event.id === id).map(stepLine)[0];
      const { surface, suspects, contaminated, lastingEffects, lastCheckpoint, ...verdict } = attribution;
      return {
        ...verdict,
        surface: line(surface),
        suspects: suspects.map(({ event, evidence, path, signals: _, ...suspect }) => ({
          ...line(event),
          ...suspect,
          evidence: evidence.map(handle),
          path: path.map(handle),
        })),
        acrossRuns: acrossRuns?.map(hopLine),
        contaminated: contaminated.map(handle),
        lastingEffects: lastingEffects.map(handle),
        lastCheckpoint: lastCheckpoint && handle(lastCheckpoint),
        gaps: gapLines(gaps),
      };
    },
  }),

  tool({
    name: "why",
    description:
      "Why a step happened: its findings, its trigger, its grounds (records, errors, documents and instructions), where each argument came from, earlier attempts, its authority, what it relied on and its result. By default, the run's last effect.",
    input: z.strictObject({ run, event: eventName.optional(), offset }),
    forMore: "slice with `causes` set to this step lists all that led to it.",
    async answer({ ask }, { run, event, offset }) {
      const why = await ask("why", runAndEvent(run, event?.toString()));
      const handle = handles(why.events);
      const origins = why.arguments.map(({ origin, alternatives, derivation, ...argument }) => ({
        ...argument,
        origin: origin && handle(origin),
        copiedFromOneOf: origin ? undefined : alternatives?.map(handle),
        derivation: derivation && { ...derivation, origins: derivation.origins.map(handle) },
      }));
      return {
        step: handle(why.event),
        summary: why.summary,
        arguments: new Paged(origins, offset),
        ...Object.fromEntries(WHY_PARTS.map(([part]) => [part, told(why[part], handle)])),
        acrossRuns: why.acrossRuns?.map(hopLine),
        gaps: gapLines(why.gaps),
      };
    },
  }),

  tool({
    name: "file_history",
    description:
      "The edits that wrote a file, or one line of it, with the request and errors behind each, and the checks after.",
    input: FileQuery.extend({ run, offset }),
    forMore: "Ask about one line, or call why on one edit.",
    async answer({ ask }, { run, file, offset }) {
      const history = await ask("fileHistory", { run, file });
      const handle = handles(history.events);
      const edits = history.edits.map((edit) => ({
        step: handle(edit.event),
        summary: edit.summary,
        statements: told(edit, handle),
      }));
      return {
        summary: history.summary,
        statements: told(history, handle),
        edits: new Paged(edits, offset),
        gaps: gapLines(history.gaps),
      };
    },
  }),

  tool({
    name: "slice",
    description:
      "The steps of a run that meet every field given. `causes`: what led to a step. `impact`: what it led to. `without`: what would be missing had it not happened. Or select by `kind`, `tool`, `text`, `resource` and so on. With no field, the causes of the failure. Steps marked `context` only qualify the others.",
    input: SliceQuery.extend({ run, offset }),
    forMore: "Narrow the query.",
    async answer({ ask }, { offset, ...query }) {
      const { events, edges, counterfactual, runSteps, gaps } = await ask("slice", query);
      const handle = handles(events);
      const causes = new Map(events.map(({ id }): [string, string[]] => [id, []]));
      for (const { from, to, kind, basis } of edges) causes.get(to)?.push(`${handle(from)} (${kind}, ${basis})`);
      const lines = events.map((event) => ({
        ...stepLine(event),
        membership: event.membership,
        dependsOn: causes.get(event.id),
        whatIf: counterfactual?.verdicts[event.id],
      }));
      return {
        selected: events.length,
        runSteps,
        note: counterfactual?.note,
        steps: new Paged(lines, offset),
        gaps: gapLines(gaps),
      };
    },
  }),

  tool({
    name: "get_event",
    description: "What went into one step and what came out, in full. `part: records` gives its raw spans.",
    input: z.strictObject({
      run,
      event: eventName,
      part: z.enum(PARTS).optional().describe("By default, input and output."),
      offset,
    }),
    forMore: "Ask for one part.",
    async answer({ ask }, { run, event, part, offset }) {
      const detail = await ask("event", { run, event: `${event}` });
      const text = (value: Json | object): string => (typeof value === "string" ? value : JSON.stringify(value));
      const payloads = (part ? [part] : PARTS.slice(0, 2)).map((name) => {
        const value = detail[name];
        return [
          name,
          value === undefined ? null : new Paged(text(value), offset, `Call again with part=${name} and offset`),
        ];
      });
      return { event: stepLine(detail.event), ...Object.fromEntries(payloads) };
    },
  }),
];
