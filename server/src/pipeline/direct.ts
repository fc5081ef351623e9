import type { Database } from "@headwater/store";
import type { Analyzer } from "../analysis/analyzer.ts";
import { type Pipeline, traceIdsOf } from "./pipeline.ts";

const LAST_ANALYSIS_MS = 3000;

/** One process with every role. */
export function directPipeline(database: Database, analyzer: Analyzer): Pipeline {
  analyzer.lead();
  return {
    analyzer,
    async accept(store, records) {
      await store.write(records);
      analyzer.of(store.project).tracesChanged(traceIdsOf(records));
    },
    announce: async (store, traceIds) => analyzer.of(store.project).tracesChanged(traceIds),
    checkReady: database.checkWritable,
    async close() {
      await analyzer.settle(LAST_ANALYSIS_MS);
      await analyzer.stop();
    },
  };
}
