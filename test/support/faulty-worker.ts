import { cpSync, mkdtempSync, readFileSync, renameSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { onTestFinished } from "vitest";
import { HEADWATER } from "./process.ts";

/** The real worker, but for runs whose ids say otherwise. It notes each run that it is given. */
const FAULTY_WORKER = `
  import { appendFileSync } from "node:fs";
  import * as real from "./real-worker.js";
  export * from "./real-worker.js";
  const spoiled = (call) => (task, records) => {
    const { id } = task.subject.run;
    appendFileSync(new URL("tries", import.meta.url), id + "\\n");
    if (id === "throws") throw new TypeError(Buffer.concat(records).toString());
    if (id === "crashes") process.exit(1);
    while (id.startsWith("hangs"));
    for (const held = []; id === "fills buffers"; ) held.push(Buffer.alloc(2 ** 22, 1));
    for (const held = []; id === "fills the heap"; ) held.push(Array(2 ** 19).fill(0.5));
    return call(task, records);
  };
  export const [summarise, ask] = [real.summarise, real.ask].map(spoiled);
`;

/** A copy of the built command, for one test. */
function copyOfBuild() {
  const folder = mkdtempSync(join(tmpdir(), "headwater-build-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  cpSync(dirname(HEADWATER), join(folder, "dist"), { recursive: true });
  for (const name of ["node_modules", "package.json"]) symlinkSync(join(HEADWATER, "../..", name), join(folder, name));
  return (name) => join(folder, "dist", name);
}

export function faultyBuild() {
  const built = copyOfBuild();
  renameSync(built("analysis-worker.js"), built("real-worker.js"));
  writeFileSync(built("analysis-worker.js"), FAULTY_WORKER);
  writeFileSync(built("tries"), "");
  return {
    command: built("headwater.js"),
    tries: (runId) =>
      readFileSync(built("tries"), "utf8")
        .split("\n")
        .filter((id) => id === runId).length,
    refuseAll: () => writeFileSync(built("analysis-worker.js"), "export {};"),
    mend: () => renameSync(built("real-worker.js"), built("analysis-worker.js")),
  };
}
