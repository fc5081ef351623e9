import { join } from "node:path";
import { setImmediate } from "node:timers/promises";
import { deserialize } from "node:v8";
import type {
  Annotation,
  BundleQuery,
  Erasure,
  ErasureRequest,
  ImportResult,
  JsonObject,
  NewAnnotation,
  NewScore,
  RunFilter,
  RunPage,
  Score,
  TraceRecord,
  Triage,
  TriageRequest,
} from "@headwater/model";
import { CALLER_ATTRIBUTE, isExperiment, plural } from "@headwater/model";
import { type Search, type Store, StoreBusyError, type StoredRecord, StoreUnavailableError } from "@headwater/store";
import { authorOf, type Caller, nameOf } from "./access/caller.ts";
import type { Questions } from "./analysis/questions.ts";
import { askRun } from "./ask-run.ts";
import type { ChainCheck } from "./audit/chain-check.ts";
import { type ExportedBundle, exportBundle } from "./audit/export-bundle.ts";
import type { SealLog } from "./audit/seal-log.ts";
import type { Instance } from "./instance.ts";
import type { Intake } from "./intake.ts";
import { perProject } from "./per-project.ts";
import { traceIdsOf } from "./pipeline/pipeline.ts";
import { logAccess } from "./privacy/access-log.ts";
import { erase } from "./privacy/erase.ts";
import { runSamples } from "./samples.ts";
import { triage } from "./triage.ts";

/** Whoever imports or erases expects the next list to show it. */
const CHANGE_WAIT_MS = 15_000;

/** What Headwater does for one project, apart from HTTP. */
export interface Service
  extends Pick<
    Instance,
    "version" | "limits" | "admission" | "metrics" | "log" | "checkReady" | "access" | "serverJudge" | "experimenter"
  > {
  store: Store;
  sealLog: SealLog;
  chain: ChainCheck;
  /** Resolves once the entry is in the signed log. That can never be erased, so `details` must hold no text from a trace. */
  logAccess(caller: Caller, action: string, details: JsonObject): Promise<void>;
  /** Resolves once the records are durable. */
  ingest(records: TraceRecord[]): Promise<void>;
  importFile(file: { name: string; bytes: Uint8Array }): Promise<ImportResult>;
  /** Runs the example agents, and gives the ids of their runs. */
  makeSamples(): Promise<string[]>;
  listRuns(filter: RunFilter): Promise<RunPage>;
  /** These two resolve once recent changes have reached the derived tables. */
  cohorts(): Promise<Store["cohorts"]>;
  search(): Promise<Search>;
  ask: Questions["ask"];
  exportRun: Questions["export"];
  exportBundle(caller: Caller, run: string, query: BundleQuery): Promise<ExportedBundle>;
  /** Resolves once the annotation is durable. */
  annotate(caller: Caller, run: string, given: NewAnnotation): Promise<Annotation>;
  score(caller: Caller, run: string, given: NewScore): Promise<Score>;
  triage(caller: Caller, incident: string, request: TriageRequest): Promise<Triage | null>;
  erase(caller: Caller, request: ErasureRequest): Promise<Erasure>;
}

/** The signal says that whoever asked has gone, and cancels the questions across runs. */
export type Services = (project: string, signal?: AbortSignal) => Service;

export function servicesOf(instance: Instance): Services {
  const serviceOf = perProject((project) => createService(instance.intakeOf(project), instance));
  return (project, signal) => {
    const service = serviceOf(project);
    const settled = async (): Promise<Store> => {
      await instance.pipeline.analyzer?.settle(instance.listWaitMs, [project]);
      return signal ? service.store.until(signal) : service.store;
    };
    return {
      ...service,
      listRuns: async (filter) => (await settled()).listRuns(filter),
      search: async () => (await settled()).search,
      cohorts: async () => (await settled()).cohorts,
    };
  };
}

function createService(
  { store, prepare, prepareOwn, redact }: Intake,
  instance: Instance,
): Omit<Service, "listRuns" | "search" | "cohorts"> {
  const { version, limits, metrics, log, checkReady, access, pipeline } = instance;
  const questions = instance.questionsOf(store.project);
  const sealLog = instance.sealLogOf(store.project);
  const chain = instance.chainOf(store.project);
  const listed = async (): Promise<void> => pipeline.analyzer?.settle(CHANGE_WAIT_MS, [store.project]);
  let samples: Promise<string[]> | undefined;

  async function counted(records: StoredRecord[], writing: Promise<void>): Promise<void> {
    try {
      await writing;
    } catch (error) {
      metrics.records.inc({ result: "refused" }, records.length);
      const isFull = error instanceof StoreBusyError && !(error instanceof StoreUnavailableError);
      if (!isFull) log.error({ err: error }, "Records could not be stored.");
      throw error;
    }
    metrics.records.inc({ result: "accepted" }, records.length);
  }

  /** Past any queue, so that the caller can read what it has written. Gives the number of new records. */
  async function writeNow(records: StoredRecord[]): Promise<number> {
    const unheld = await store.unheld(records);
    // With other servers, a try that failed may have left rows that only one replica has, or that no analyzer knows of.
    const due = instance.kafka || instance.storeIsRemote ? records : unheld;
    await counted(due, store.write(due));
    await pipeline.announce(store, traceIdsOf(due));
    return unheld.length;
  }

  return {
    version,
    limits,
    admission: instance.admission,
    metrics,
    log,
    checkReady,
    access,
    serverJudge: instance.serverJudge,
    experimenter: instance.experimenter,
    store,
    sealLog,
    chain,
    logAccess: (caller, action, details) => logAccess(sealLog, caller.actor, action, details),

    ingest(arrived) {
      const records = prepare(arrived);
      return counted(records, pipeline.accept(store, records));
    },

    async importFile(file) {
      const { slices, warnings } = await questions.parseFile(file, limits);
      const records: StoredRecord[] = [];
      let claimed = 0;
      for (const slice of slices) {
        const arrived: TraceRecord[] = deserialize(slice);
        const kept = arrived.filter((record) => !isExperiment(record));
        claimed += arrived.length - kept.length;
        records.push(...prepare(kept));
        // Redaction needs the server's keys, so it is done here, and senders get their turn in between.
        await setImmediate();
      }
      if (claimed > 0)
        warnings.push(
          `Left out ${plural(claimed, "experiment")}: a server stores only the results that it measured itself.`,
        );
      const newRecords = await writeNow(records);
      await listed();
      // The store knows better than the file: a trace's run key may have come in another.
      const traces = await store.findTraces(traceIdsOf(records));
      const runOfTrace = new Map(traces.map((trace) => [trace.id, trace.runId]));
      const runIds = new Set(records.flatMap((record) => runOfTrace.get(record.trace_id) ?? []));
      return { runIds: [...runIds], records: records.length, newRecords, warnings };
    },

    makeSamples() {
      const accept = (arrived: TraceRecord[]): Promise<number> => writeNow(prepare(arrived));
      // A second click joins the first.
      samples ??= runSamples(join(instance.distDir, "examples"), {
        limits,
        admission: instance.admission,
        accept,
      }).finally(() => {
        samples = undefined;
      });
      return samples;
    },

    async erase(caller, request) {
      const erasure = await erase(instance.erasingIn(store.project), request, nameOf(caller.actor));
      if (erasure.done) await listed();
      return erasure;
    },

    ask: (run, question) => questions.ask(run, question),
    exportRun: (run, format) => questions.export(run, format),
    exportBundle: ({ actor }, run, query) =>
      exportBundle({ store, sealLog, chain, questions, settings: instance.settings, by: nameOf(actor) }, run, query),

    async annotate({ actor }, reference, typed) {
      const given = { ...typed, ...authorOf(actor, typed.by) };
      const { id: run } = await store.resolveRun(reference, { whole: true });
      const query = { given, atNanos: `${Date.now()}000000` };
      const draft = await askRun(questions, run, { ask: "draftAnnotation", query });
      if (draft.record) await writeNow(prepareOwn([draft.record]));
      const { by, note } = draft.annotation;
      return { ...draft.annotation, by: redact(by), note: note && redact(note) };
    },

    triage({ actor }, incident, request) {
      const { by, caller } = authorOf(actor, request.by ?? "");
      return triage(store, incident, { ...request, by: redact(by) || undefined }, caller, (action, details) =>
        logAccess(sealLog, actor, action, details),
      );
    },

    async score({ actor }, reference, given) {
      const { id: run } = await store.resolveRun(reference, { whole: true });
      const query = { given, atNanos: `${Date.now()}000000` };
      const { score, record } = await askRun(questions, run, { ask: "draftScore", query });
      const caller = nameOf(actor);
      await writeNow(prepareOwn([{ ...record, attributes: { ...record.attributes, [CALLER_ATTRIBUTE]: caller } }]));
      const { name, label, explanation } = score;
      return {
        ...score,
        caller,
        name: redact(name),
        label: label && redact(label),
        explanation: explanation && redact(explanation),
      };
    },
  };
}
