import {
  costWords,
  isoTime,
  isUnanalysed,
  lasting,
  listed,
  oneLine,
  type PageTotal,
  plural,
  type RunPage,
  type RunSort,
  type RunSummary,
  tokensIn,
  totalWords,
} from "@headwater/model";
import { urlFlags } from "../options/common.ts";
import { commandLine } from "../terminal/command-line.ts";
import { indented, type Line, type Story } from "../terminal/story.ts";
import { capped, listHeading, type Suggestion, statusWords, suggestions, type Telling } from "./parts.ts";
import { runLabel, runOperand } from "./run-names.ts";

export interface AnalysedRun {
  summary: RunSummary;
  /** Its file and its `--run`, as far as they tell it from the others. */
  place: string;
  telling: Telling;
}

const hasFailed = (run: RunSummary): boolean => run.status === "failed";
const wentWrong = (run: RunSummary): boolean => hasFailed(run) || run.attention !== undefined;

/** Several runs of files, those that went wrong first. */
export function fileRunsStory(runs: AnalysedRun[], files: string[], wasJudged = false): Story {
  const sorted = runs.toSorted((a, b) => Number(wentWrong(b.summary)) - Number(wentWrong(a.summary)));
  const [{ summary, telling }] = sorted;
  const tally = new Map<string, number>();
  for (const { summary } of sorted) tally.set(statusWords(summary), (tally.get(statusWords(summary)) ?? 0) + 1);
  const flagged = runs.filter(({ summary }) => summary.attention).length;
  const counts = [...tally].map(([status, count]) => `${count} ${status}`);
  return [
    [
      {
        text: `${plural(runs.length, "run")}: ${listed(counts, counts.length)}.${flagged > 0 ? ` Findings call for a look at ${flagged}.` : ""}`,
        tone: "strong",
      },
      ...(wasJudged
        ? [{ text: `The judge reviewed ${runs.filter(({ summary }) => summary.review).length} of them.` }]
        : []),
    ],
    capped(sorted, 10, telling, (run) => runLines(run.summary, run.place)),
    suggestions("Next", [
      firstQuestion(summary, telling.command),
      ["Browse them all, with a server running", commandLine("import", files.length > 2 ? ["FILE..."] : files)],
    ]),
  ];
}

export function storedRunsStory(
  runs: RunPage["runs"],
  list: { count: PageTotal; url: string; filtered: boolean; sort?: RunSort },
): Story {
  const { count, url, filtered, sort = "newest" } = list;
  if (runs.length === 0 && filtered) return [[{ text: "No run matches." }]];
  if (runs.length === 0) {
    const next: Suggestion[] = [
      ["Import a file", commandLine("import", ["FILE"], urlFlags(url))],
      ["Or make sample runs in the browser", url],
    ];
    return [[{ text: "The server holds no runs yet.", tone: "strong" }], suggestions("Next", next)];
  }
  const chosen = runs.find(wentWrong) ?? runs[0];
  const noun = filtered ? "matching run" : "run";
  const part = runs.length < count.total ? `The first ${runs.length} (--limit shows more) of ` : "";
  return [
    [
      sort === "newest"
        ? listHeading(runs.length, count, noun)
        : { text: `${part}${totalWords(count, noun)}, by ${sort}, greatest first.`, tone: "strong" },
    ],
    runs.flatMap((run) => runLines(run, runLabel(run), SORTED_BY[sort](run))),
    suggestions("Next", [
      firstQuestion(chosen, (name) => commandLine(name, [runOperand(chosen)], urlFlags(url))),
      ["In the browser", url],
    ]),
  ];
}

function firstQuestion(run: RunSummary, command: (name: string) => string): Suggestion {
  return wentWrong(run)
    ? [
        hasFailed(run) ? "Where the first failed run went wrong" : "Where the first flagged run went wrong",
        command("blame"),
      ]
    : ["Why the first run did what it did", command("why")];
}

const SORTED_BY: Record<RunSort, (run: RunPage["runs"][number]) => string | undefined> = {
  newest: () => undefined,
  cost: (run) => costWords(run) ?? "no known cost",
  duration: ({ start, end }) => (start && end ? lasting(Number(BigInt(end) - BigInt(start)) / 1e6) : "no times"),
  tokens: ({ usage }) => (tokensIn(usage) === null ? "no known tokens" : plural(tokensIn(usage) ?? 0, "token")),
};

function runLines(run: RunSummary, handle: string, figure?: string): Line[] {
  const facts = [...(figure ? [figure] : []), statusWords(run)];
  if (run.attention) facts.push("needs attention");
  if (!isUnanalysed(run)) facts.push(plural(run.counts.steps, "step"));
  if (run.start !== null) facts.push(isoTime(run.start).replace(/\.\d+/, ""));
  return [
    { text: `${oneLine(run.name, 60)} (${facts.join(", ")})`, tone: wentWrong(run) ? "bad" : "strong" },
    indented(oneLine(run.headline, 400)),
    indented(handle, "command"),
  ];
}
