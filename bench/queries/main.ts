// Run lists, search and incidents over a large store, asked of the real server over HTTP. Linux only.
// Usage, after `npm run build`: npm run bench -- queries [SPANS] [FOLDER] [KINDS]
// The store is kept in FOLDER, and one that is there is used. KINDS is a pattern for the names of the questions to ask.
import { timeQueries } from "./time-queries.ts";

const spans = Number(process.argv[2] ?? 10_000_000);
if (!(Number.isInteger(spans) && spans >= 250_000)) {
  console.error(
    "Usage: npm run bench -- queries [SPANS] [FOLDER] [KINDS], where SPANS is a whole number of at least 250000.",
  );
  process.exit(2);
}
await timeQueries(spans, process.argv[3], new RegExp(process.argv[4] ?? ""));
