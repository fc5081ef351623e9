import {
  capitalized,
  type FileHistory,
  InputError,
  listed,
  oneLine,
  plural,
  type Statement,
  stepName,
  TOKEN_PREFIX,
} from "@headwater/model";
import { unique } from "../../common/collections.ts";
import { isCheck } from "../../judge/checks.ts";
import { accessOf } from "../../link/actions/access.ts";
import { pathsOf } from "../../link/files/paths.ts";
import { ending, quoted } from "../../link/phrases.ts";
import type { Run } from "../../link/run.ts";
import { type Event, isAction } from "../../read/event.ts";
import { inferred, stated } from "../why/statements.ts";
import { changeOf, mayHaveChanged, wholeRead } from "./changes.ts";
import { describeEdit, type Edit } from "./describe-edit.ts";
import { type FoundFile, findFile } from "./find-file.ts";
import { type Line, type Replayed, replay, type Touch } from "./replay.ts";

/** The edits that wrote a file, or a line of it, with what led to each and the checks after. */
export function fileHistory(run: Run, reference: string): FileHistory {
  // Compilers put a column after the line.
  const [, given = reference, digits] = /^(.+?):(\d{1,9})(?::\d+)?$/s.exec(reference) ?? [];
  const number = digits === undefined ? undefined : +digits;
  if (number === 0) throw new InputError("Lines are numbered from 1.");
  const file = findFile(run, given);
  const path = oneLine(file.path, 400);
  const { touches, edits, refused } = touchesOf(run, file);
  const replayed = replay(touches);
  const lines = replayed.unplayed.length === 0 ? replayed.lines : undefined;

  const line = number === undefined ? undefined : lines?.[number - 1];
  if (number !== undefined && lines && !line)
    throw new InputError(`The run left ${path} with ${plural(lines.length, "line")}, so it has no line ${number}.`);
  const writer = line && "edit" in line.source ? line.source.edit : undefined;
  const suspects = line && ("edit" in line.source ? [line.source.edit] : line.source.may);
  const checks = run.steps.filter(isCheck);
  const told = edits.flatMap((edit, at) => {
    if (suspects && !suspects.includes(edit.event)) return [];
    const next = line ? undefined : edits.slice(at + 1).find(({ isSure }) => isSure)?.event;
    return describeEdit(run, edit, { lines, checks, next });
  });

  const statements = [
    ...(lines || edits.length === 0 ? [] : [doubtOf(replayed)]),
    ...(line && lines?.slice(0, number).some(({ text }) => text.includes(TOKEN_PREFIX.form))
      ? [inferred("A secret above it was redacted. If that took several lines, the numbers here are too low.")]
      : []),
    ...(file.aliases.length > 0
      ? [
          inferred(
            `${listed(file.aliases.map((alias) => quoted(alias)))}, in a folder that the trace does not show, is taken for this file.`,
          ),
        ]
      : []),
    ...(line ? [] : refused).map((step) =>
      stated(`${capitalized(stepName(step))} ${ending(step)}, and so wrote nothing.`, step),
    ),
  ];
  const cited = [
    ...told.flatMap(({ event, request, errors, checks }) => [event, request ?? "", ...errors, ...checks]),
    ...[...statements, ...told.flatMap(({ statements }) => statements)].flatMap(({ events }) => events),
  ];
  return {
    path: file.path,
    line: number === undefined ? null : { number, text: line?.text ?? null, writtenBy: writer?.id ?? null },
    summary: number === undefined ? fileSummary(path, edits, lines) : lineSummary(`line ${number} of ${path}`, line),
    statements,
    edits: told,
    gaps: run.gaps.list(),
    events: unique(cited.map(run.withId))
      .sort((a, b) => a.index - b.index)
      .map(run.shown),
  };
}

function touchesOf(
  { steps }: Run,
  { path, aliases, doubtful }: FoundFile,
): { touches: Touch[]; edits: Edit[]; refused: Event[] } {
  const [touches, edits, refused]: [Touch[], Edit[], Event[]] = [[], [], []];
  const names = (resources: Event["reads"], paths = [path, ...aliases]): boolean =>
    pathsOf(resources).some((one) => paths.includes(one));
  const add = (edit: Edit): void => {
    edits.push(edit);
    touches.push(edit);
  };
  for (const event of steps) {
    const { writes, reads, status } = event;
    if (names(writes)) {
      // A command may have written before it failed.
      const isRefused = status === "error" && (event.target?.startsWith("file:") || !accessOf(event).command);
      if (isRefused) refused.push(event);
      else add({ event, change: changeOf(event, path), isSure: status === "ok" });
    } else if (isAction(event) && (names(writes, doubtful) || (touches.length > 0 && mayHaveChanged(event, path))))
      add({ event, change: { kind: "unseen" }, isSure: false });
    else if (names(reads)) {
      const shows = wholeRead(event, path);
      if (shows) touches.push({ event, shows });
    }
  }
  return { touches, edits, refused };
}

function doubtOf({ lines, unplayed }: Replayed): Statement {
  const lead = "The trace cannot tell which edit wrote each line";
  const unseen = unplayed.findLast(({ change }) => change.kind === "unseen")?.event;
  if (unseen)
    return stated(
      `${lead}: it does not show what ${stepName(unseen)} did to the file, and no later step shows all of it.`,
      unseen,
    );
  const [{ event }] = unplayed;
  return lines
    ? stated(
        `${lead}: ${stepName(event)} does not fit the file as it was last seen, and no later step shows all of it.`,
        event,
      )
    : stated(`${lead}: no step is known to have read or written the whole file.`);
}

function fileSummary(path: string, edits: Edit[], lines: Line[] | undefined): string {
  const sure = edits.filter(({ isSure }) => isSure);
  const last = sure.at(-1)?.event;
  const others = edits.length - sure.length;
  return [
    last
      ? `${plural(sure.length, "edit")} wrote ${path}, ${sure.length > 1 ? "the last " : ""}at ${stepName(last)}.`
      : `No edit of ${path} is known to have succeeded.`,
    others > 0 && `${plural(others, last ? "other step" : "step")} may have changed it.`,
    last &&
      lines &&
      (sure.at(-1)?.change.kind === "delete"
        ? "The run removed it."
        : `The run left it with ${plural(lines.length, "line")}.`),
  ]
    .filter(Boolean)
    .join(" ");
}

function lineSummary(place: string, line: Line | undefined): string {
  if (!line) return `The trace cannot tell which edit wrote ${place}.`;
  const { source, text } = line;
  const opening = `${capitalized(place)}, ${quoted(text)},`;
  if ("edit" in source) return `${opening} was written by ${stepName(source.edit)}.`;
  return source.may.length > 0
    ? `${opening} was there at ${stepName(source.read)}. The trace cannot tell whether ${listed(source.may.map(stepName))} wrote it.`
    : `${opening} was already there at ${stepName(source.read)}. The trace shows no edit that wrote it.`;
}
