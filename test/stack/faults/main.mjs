// The long fault run: `npm run faults -- --faults N --seed S`.
import { parseArgs } from "node:util";
import { startVitest } from "vitest/node";

const { values } = parseArgs({
  options: { faults: { type: "string", default: "1000" }, seed: { type: "string", default: "1" } },
});
if (!/^[1-9]\d*$/.test(values.faults)) {
  console.error("Give --faults a whole number above 0.");
  process.exit(2);
}
Object.assign(process.env, { FAULTS: values.faults, FAULTS_SEED: values.seed });
await startVitest("test", ["test/stack/faults/roles.test.ts"], {
  project: ["long"],
  watch: false,
  disableConsoleIntercept: true,
});
