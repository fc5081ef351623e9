import { randomUUID } from "node:crypto";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll } from "vitest";
import { openEmbeddedEngine, openStore } from "../index.ts";

/** One real engine for a test file. Each store opened on it is a project of its own, unless one is named. */
export function temporaryEngine() {
  const dataDir = mkdtempSync(join(tmpdir(), "headwater-store-"));
  const context = {
    engine: undefined,
    open: ({ engine = {}, ...options } = {}) =>
      openStore({ ...context.engine, close: async () => {}, ...engine }, { project: randomUUID(), ...options }),
  };
  beforeAll(async () => {
    context.engine = await openEmbeddedEngine(dataDir);
  });
  afterAll(async () => {
    await context.engine.close();
    rmSync(dataDir, { recursive: true });
  });
  return context;
}
