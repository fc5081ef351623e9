import { availableParallelism } from "node:os";
import { fileURLToPath } from "node:url";
import { defineConfig } from "vitest/config";

// Tests that install nothing need no extra certificates, which Node would parse in every process that they start.
const env = { NODE_EXTRA_CA_CERTS: "" };
const STORE_TESTS = "{store/src/**/*,test/trends,test/time-stamps-log}.test.ts";
/** With these, CI would take over 25 minutes on two cores. `npm run test:long` runs them. */
const LONG_TESTS = [
  "test/{analysis-processes,fuzz,growing-runs,privacy-remains}.test.ts",
  "test/stack/disk-faults.test.ts",
  "test/stack/failover.test.ts",
  "test/stack/faults/*.test.ts",
  "test/stack/kafka-clients.test.ts",
  "test/stack/kafka-topics.test.ts",
  "test/stack/lagging-roles.test.ts",
  "test/stack/moving.test.ts",
  "test/stack/unreachable-store.test.ts",
];
const REDACTION_TEST = "collector/src/redaction/text.test.ts";
const SERVICE_TESTS = ["test/*.test.ts", "test/released/*.test.ts", "test/docs/*.test.ts"];
/** Those that show most for their time. */
const CORE_TESTS = [
  "test/{analyzer-version,api,cli-files,ingest,logs,patterns,surface}.test.ts",
  "test/docs/{generated,pages}.test.ts",
];
/** `npm test` runs the core, and `npm run test:service` the rest, which any new file joins. */
const SERVICE_PARTS = {
  all: { include: SERVICE_TESTS, exclude: LONG_TESTS },
  core: { include: CORE_TESTS },
  rest: { include: SERVICE_TESTS, exclude: [...LONG_TESTS, ...CORE_TESTS] },
};

export default defineConfig({
  // The SDK's package.json names its built files. Here, as in tsconfig.json, its source stands in for them.
  resolve: { alias: { "@headwater/sdk": fileURLToPath(new URL("sdk/src/index.ts", import.meta.url)) } },
  test: {
    // The tests wait for other processes much of the time, so one worker for each core would leave cores idle.
    maxWorkers: availableParallelism() + 1,
    // Files share a process, as loading the code takes longer than many of their tests. So each must clean up.
    isolate: false,
    // These only end a test that hangs. None may fail because the machine is busy.
    testTimeout: 300_000,
    hookTimeout: 300_000,
    // Most polls put a question to a server, and asking more often would take a core from the work that is awaited.
    expect: { poll: { timeout: 60_000, interval: 250 } },
    projects: [
      {
        extends: true,
        test: {
          name: "unit",
          include: ["*/src/**/*.test.ts", "bench/**/*.test.ts"],
          exclude: ["sdk/**", REDACTION_TEST],
          env,
        },
      },
      // It redacts megabytes, which takes several times as long in a process that has run the other files.
      { extends: true, test: { name: "redaction", include: [REDACTION_TEST], isolate: true, env } },
      // The SDK keeps state for its whole process, such as the warnings that it has given.
      { extends: true, test: { name: "sdk", include: ["sdk/src/**/*.test.ts"], isolate: true, env } },
      // The rest drive the built command, as a user does.
      { extends: true, test: { name: "service", ...SERVICE_PARTS[process.env.SERVICE_PART ?? "all"], env } },
      { extends: true, test: { name: "python", include: ["test/python/*.test.ts"], env } },
      { extends: true, test: { name: "browser", include: ["test/browser/*.test.ts"], env } },
      // These start real Kafka brokers and ClickHouse servers. The store's tests run again, over HTTP.
      {
        extends: true,
        test: {
          name: "stack",
          include: ["test/stack/*.test.ts", STORE_TESTS],
          exclude: LONG_TESTS,
          globalSetup: "test/stack/shared-server.ts",
          env,
        },
      },
      {
        extends: true,
        test: { name: "long", include: LONG_TESTS, globalSetup: "test/stack/shared-server.ts", env },
      },
      // Some run once more, on two shards; with WHOLE_STORE_SUITE=1, all of them.
      {
        extends: true,
        test: {
          name: "cluster",
          include: [
            "test/stack/cluster/*.test.ts",
            ...(process.env.WHOLE_STORE_SUITE ? ["test/stack/moving.test.ts"] : []),
            "store/src/erasure/*.test.ts",
            process.env.WHOLE_STORE_SUITE ? STORE_TESTS : "store/src/search/{steps,resource-edges}.test.ts",
          ],
          globalSetup: "test/stack/cluster/shared-cluster.ts",
          env,
        },
      },
      // It builds the OpenTelemetry Collector, which takes too long for CI.
      { extends: true, test: { name: "collector", include: ["test/collector/*.test.ts"], env } },
      {
        extends: true,
        test: { name: "install", include: ["test/install/*.test.ts"], testTimeout: 900_000, hookTimeout: 900_000 },
      },
      {
        extends: true,
        test: {
          name: "frameworks",
          include: ["test/frameworks/*.test.ts"],
          globalSetup: "test/frameworks/install.ts",
          env,
        },
      },
      {
        extends: true,
        test: { name: "frameworks-more", include: ["test/frameworks/more/*.test.ts"], env, hookTimeout: 900_000 },
      },
    ],
  },
});
