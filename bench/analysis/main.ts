// npm run bench -- analysis [--events COUNT] [--tenfold] [--command]
// Each figure is timed in a new process. Warming up is part of the time, so larger runs cost less for each byte.
import { parseArgs } from "node:util";
import { whole } from "../support/report.ts";
import { MEASURES } from "./measure.ts";
import { EVENTS, judgeAnalysis, judgeCommand } from "./targets.ts";

const { values } = parseArgs({
  options: {
    events: { type: "string", default: `${EVENTS}` },
    /** Also analyses a run ten times as long. A million events need about 6 GB. */
    tenfold: { type: "boolean", default: false },
    /** Only `headwater analyze --json`. */
    command: { type: "boolean" },
    /** How a copy of this program is asked for one measure. */
    measure: { type: "string" },
  },
});
const events = Number(values.events);

if (values.measure) {
  const [name, ...args] = JSON.parse(values.measure) as [keyof typeof MEASURES, ...unknown[]];
  console.log(JSON.stringify(Reflect.apply(MEASURES[name], undefined, args)));
} else if (!Number.isInteger(events) || events < 1000) {
  console.error("--events takes a whole number, 1000 or more.");
  process.exitCode = 2;
} else {
  console.log(`The analyzer on Node ${process.versions.node}. The targets are for runs of ${whole(EVENTS)} events.`);
  await (values.command ? judgeCommand : judgeAnalysis)(events, values.tenfold);
}
