// Follows what a step relied on to the runs that wrote it, and on from there.

import type { Answer } from "@headwater/analyzer";
import { capitalized, type Hop, oneLine, type ResourceEdge } from "@headwater/model";
import type { Search, StoredRun } from "@headwater/store";
import { askRun } from "./ask-run.ts";
import type { Service } from "./service.ts";

type Source = Answer<{ ask: "sources"; query: { event: string } }>["sources"][number];

const MOST_HOPS = 8;
const NO_SOURCES: { values: string[]; sources: Source[] } = { values: [], sources: [] };

export async function trailOf(service: Service, run: StoredRun, events: string[]): Promise<Hop[]> {
  const sourcesOf = (run: string | StoredRun, event: string) =>
    askRun(service, run, { ask: "sources", query: { event } });
  const first = await Promise.all(events.map((event) => sourcesOf(run, event)));
  const queue = [{ runId: run.id, sources: first.flatMap(({ sources }) => sources) }];
  const hops: Hop[] = [];
  let search: Search | undefined;
  for (const { runId, sources } of queue) {
    const readers = sources.filter(({ reads }) => reads);
    if (readers.length === 0) continue;
    search ??= await service.search();
    for (const edge of await search.edgesInto(
      runId,
      readers.flatMap(({ step }) => step ?? []),
    )) {
      const { writer, versions } = edge;
      const reader = readers.find(({ event }) => event === edge.reader.event);
      const isKnown = hops.some((hop) => hop.writer.event === writer.event && hop.writer.run.id === writer.run.id);
      if (!reader || isKnown || versions === "different" || hops.length === MOST_HOPS) continue;
      // The other run may be too large to analyse, or just erased. That it wrote this is known all the same.
      const written = await sourcesOf(writer.run.traceId, writer.event).catch(() => NO_SOURCES);
      const value = reader.values.find(({ text }) => written.values.includes(text))?.text;
      // A relative path may be any folder's file.
      if (!value && versions !== "same" && /^file:[^/~]/.test(edge.resource)) continue;
      // The last change to a record need not be behind the field that was used. A memory or a file is written whole.
      const leads = written.sources.filter(({ values }) =>
        values.some(({ text }) =>
          value ? text === value : reader.values.length === 0 && /^(?:memory|file):/.test(edge.resource),
        ),
      );
      hops.push(hopOf(edge, reader, value, leads[0]));
      queue.push({ runId: writer.run.id, sources: leads });
    }
  }
  return hops;
}

function hopOf(
  { resource, writer, reader: { run, event } }: ResourceEdge,
  reader: Source,
  value: string | undefined,
  origin: Source | undefined,
): Hop {
  const quoted = (text = ""): string => `"${oneLine(text, 160)}"`;
  const read = `${capitalized(reader.name)} read ${oneLine(resource, 100)}`;
  const where = `step ${writer.step} (${oneLine(writer.name, 60)}) of the run ${quoted(writer.run.name)}`;
  const { excerpt } = origin?.values.find(({ text }) => text === value) ?? origin?.values[0] ?? {};
  const wrote = value
    ? `into which ${where} had written ${quoted(value)}`
    : `which ${where} had last written${reader.values.length > 0 ? `, though not with the value ${quoted(reader.values[0].text)}` : ""}`;
  const from = origin
    ? ` That step ${value ? "had it from" : "drew on"} ${origin.name} of its run: ${quoted(excerpt)}`
    : "";
  return {
    text: `${read}, ${wrote}.${from}`,
    resource,
    value,
    reader: { run: run.id, event },
    writer,
    origin: origin?.event,
  };
}
