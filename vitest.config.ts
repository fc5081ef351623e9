import { fileURLToPath } from "node:url";
import { defineConfig } from "vitest/config";

const slow = { testTimeout: 60_000, hookTimeout: 60_000 };

export default defineConfig({
  // The SDK's package.json names its built files. Here, as in tsconfig.json, its source stands in for them.
  resolve: { alias: { "@headwater/sdk": fileURLToPath(new URL("sdk/src/index.ts", import.meta.url)) } },
  test: {
    projects: [
      { extends: true, test: { name: "unit", include: ["*/src/**/*.test.ts", "bench/**/*.test.ts"], ...slow } },
      // The rest drive the built command, as a user does.
      { extends: true, test: { name: "service", include: ["test/*.test.ts"], ...slow } },
      { extends: true, test: { name: "python", include: ["test/python/*.test.ts"], ...slow } },
      { extends: true, test: { name: "browser", include: ["test/browser/*.test.ts"], ...slow } },
      // These start real Kafka brokers and ClickHouse servers.
      {
        extends: true,
        test: { name: "stack", include: ["test/stack/*.test.ts"], testTimeout: 120_000, hookTimeout: 120_000 },
      },
      {
        extends: true,
        test: { name: "install", include: ["test/install/*.test.ts"], testTimeout: 300_000, hookTimeout: 300_000 },
      },
      {
        extends: true,
        test: {
          name: "frameworks",
          include: ["test/frameworks/*.test.ts"],
          globalSetup: "test/frameworks/install.ts",
          ...slow,
        },
      },
    ],
  },
});
