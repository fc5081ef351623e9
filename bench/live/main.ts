// What runs cost while they arrive, in processor time of the server and its children.
// Usage: npm run bench -- live [STEPS] [RUNS], where 0 leaves that part out
import { oneMoreStep } from "./one-more-step.ts";
import { spanBySpan } from "./span-by-span.ts";

const [steps = 100_000, runs = 200] = process.argv.slice(2).map(Number);
if (steps > 0) await oneMoreStep(steps);
if (runs > 0) await spanBySpan(runs);
