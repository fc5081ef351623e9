// A step as a row of `steps`, and back. Nothing is stored twice: `details` holds only what has no column.
import { type Resource, type StepFacts, type StepSummary, searchForm } from "@headwater/model";
import { timeColumn } from "../engine/time.ts";

/** What the rows of one analysis of a run share. */
export interface Edition {
  project: string;
  run_id: string;
  generation: string;
  edition: string;
}

const unlessEmpty = <Item>(items: Item[]): Item[] | undefined => (items.length > 0 ? items : undefined);

/** A step with no time of its own moves with each edition, which would then not replace it. So it is in hour 0. */
export const hourOf = ({ start }: StepFacts): number => Math.floor(Number(timeColumn(start ?? "0")) / 3.6e12);

/** Columns that would hold their default are left out. A step with no time is placed at `listedAt`. */
export function stepRow(edition: Edition, listedAt: string, step: StepFacts): object {
  const at = timeColumn(step.start ?? listedAt);
  const endedAt = timeColumn(step.end ?? listedAt);
  const resources = unlessEmpty([...step.reads, ...step.writes]);
  const details: Partial<StepSummary> = {
    // A time too large for its column is still shown as it was sent.
    start: step.start === at ? undefined : step.start,
    end: step.start !== null && step.end === endedAt ? undefined : step.end,
    actor: step.actor,
    model: step.model,
    error: step.error,
    recovered: step.recovered,
    resourcesInferred: step.resourcesInferred || undefined,
    effect: step.effect,
  };
  return {
    // Not `...edition`: V8 is slow to add many fields to an object that begins with a spread.
    project: edition.project,
    hour: hourOf(step),
    run_id: edition.run_id,
    generation: edition.generation,
    edition: edition.edition,
    step: step.step,
    event: step.event,
    at,
    ended_at: endedAt,
    timed: step.start !== null,
    kind: step.kind,
    name: step.name,
    status: step.status,
    effect: step.effect && true,
    approval: step.effect?.approval,
    version: step.version,
    lease: step.lease,
    resources: resources?.map(({ id }) => id),
    resource_versions: resources?.map(({ version = "" }) => version),
    resource_written: resources?.map((_, place) => place >= step.reads.length),
    used: unlessEmpty(step.values.map(searchForm)),
    causes: unlessEmpty(step.causes),
    details: JSON.stringify(details),
    // The preview mostly repeats the text, so beside it, it compresses to a sixth. A search form has no line break.
    text: `${searchForm(step.text)}\n${step.preview}`,
  };
}

/** SQL for a `StoredStep`. */
export const STORED_STEP = `(event, step, kind, name, status, at, ended_at, version, lease,
  arrayZip(resources, resource_versions, resource_written), details, substring(text, position(text, '\\n') + 1))`;

type Access = [id: string, version: string, written: boolean];

export type StoredStep = [
  event: string,
  step: number,
  kind: StepSummary["kind"],
  name: string,
  status: StepSummary["status"],
  start: string,
  end: string,
  version: string,
  lease: string,
  accesses: Access[],
  details: string,
  preview: string,
];

const resourceOf = ([id, version]: Access): Resource => (version === "" ? { id } : { id, version });

export function stepSummary(stored: StoredStep): StepSummary {
  const [event, step, kind, name, status, start, end, version, lease, accesses, details, preview] = stored;
  return {
    ...{ event, step, kind, name, status, start, end, preview },
    ...(version && { version }),
    ...(lease && { lease }),
    reads: accesses.filter(([, , written]) => !written).map(resourceOf),
    writes: accesses.filter(([, , written]) => written).map(resourceOf),
    resourcesInferred: false,
    ...JSON.parse(details),
  };
}
