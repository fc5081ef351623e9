import type { Pipeline, PipelineParts } from "./pipeline.ts";

const LAST_ANALYSIS_MS = 3000;

/** One process with every role. */
export function directPipeline({ database, makeAnalyzer }: PipelineParts): Pipeline {
  const analyzer = makeAnalyzer();
  analyzer.lead();
  return {
    analyzer,
    async accept(store, records) {
      await store.write(records);
      analyzer.recordsCame(store.project, records);
    },
    announce: async (store, traceIds) => analyzer.of(store.project).tracesChanged(traceIds),
    queuedBytes: database.queuedBytes,
    consumerLags: async () => [],
    checkReady: database.checkWritable,
    async close() {
      await analyzer.settle(LAST_ANALYSIS_MS);
      await analyzer.stop();
    },
  };
}
