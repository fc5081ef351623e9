import { defineConfig } from "vitest/config";

const slow = { testTimeout: 60_000, hookTimeout: 60_000 };

export default defineConfig({
  test: {
    projects: [
      { test: { name: "unit", include: ["*/src/**/*.test.ts"], ...slow } },
      // The rest drive the built command, as a user does.
      { test: { name: "service", include: ["test/*.test.ts"], ...slow } },
      { test: { name: "browser", include: ["test/browser/*.test.ts"], ...slow } },
      { test: { name: "install", include: ["test/install/*.test.ts"], testTimeout: 300_000, hookTimeout: 300_000 } },
    ],
  },
});
