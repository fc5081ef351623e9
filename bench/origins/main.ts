// How often a named source is right: `npm run bench -- origins [--errors] DATA`.
// `--draw 1` lists what was drawn for the two halves. The contested values are the other held-out ones that
// `--draw 2 --holders 2` lists.
// DATA is the folder of public runs that labels.json names. All labels are a model's. Each gives the places that are a
// right source, with an offset where one message holds the value in two senses, or `worked-out`, or `made-up`.
// Two rules were mended on the contested values' errors, so today's score on those is no longer an unseen one.
import { readFileSync } from "node:fs";
import { parseArgs } from "node:util";
import { remembered } from "../../analyzer/src/common/remembered.ts";
import type { Run } from "../../analyzer/src/link/run.ts";
import { quantitiesIn } from "../../analyzer/src/link/values/quantities.ts";
import type { Event } from "../../analyzer/src/read/event.ts";
import { sample } from "./sample.ts";
import { givenBy, holdersOf, patternOf, placeOf, runsIn, type Statement, statementsOf } from "./statements.ts";

/** A place with its offset, or else `worked-out`, `doubt` or `none`. */
type Answer = string;

const { values, positionals } = parseArgs({
  options: { errors: { type: "boolean" }, draw: { type: "string" }, holders: { type: "string", default: "0" } },
  allowPositionals: true,
});
const [data] = positionals;
const halves: Record<string, Record<string, string>> = JSON.parse(readFileSync("bench/origins/labels.json", "utf8"));
const runsOf = remembered((file) => runsIn(data, file));

/** `FILE RUN PLACE AT` */
function statementAt(position: string): Statement & { run: Run } {
  const [file, index, place, at] = position.split(" ");
  const run = runsOf(file)[+index];
  const steps = run.steps.filter((step) => placeOf(step) === place);
  const statement = steps.flatMap(statementsOf).find((said) => said.at === at);
  if (!statement) throw new Error(`Nothing is stated at ${position}.`);
  return { ...statement, run };
}

function analyzer({ uses }: Run, { event, at, kind, text }: Statement): Answer {
  const sought = kind === "name" ? text : (quantitiesIn(text)[0]?.canonical ?? text);
  const use = uses[event.index].find(({ path, whole, value }) =>
    at[0] === "@"
      ? value.type !== "passage" &&
        value.text.includes(sought) &&
        (kind === "name" || value.text === sought || value.type === "identifier")
      : whole && path === at,
  );
  if (use?.grounding === "derived") return "worked-out";
  if (use?.grounding !== "copied") return "none";
  return use.origin ? `${placeOf(use.origin.event)}@${use.origin.start}` : "doubt";
}

function holder(which: 0 | -1): (run: Run, said: Statement) => Answer {
  return (run, said) => {
    const event: Event | undefined = holdersOf(run, said).at(which);
    const places = event ? [...givenBy(event).matchAll(patternOf(said))] : [];
    return event ? `${placeOf(event)}@${places.at(which)?.index}` : "none";
  };
}

const METHODS = { Headwater: analyzer, "first holder": holder(0), "latest holder": holder(-1) };

function isRight(answer: Answer, label: string): boolean {
  const right = label.split(" ");
  if (answer === "none") return right.includes("made-up");
  return right.includes(answer) || right.includes(answer.split("@")[0]);
}

function scoreOf(labels: Record<string, string>, method: typeof analyzer): object {
  const judged = Object.entries(labels).map(([position, label]) => {
    const said = statementAt(position);
    const answer = method(said.run, said);
    const right = isRight(answer, label);
    if (values.errors && !right && method === analyzer)
      console.log(`${position}: ${said.text} is ${answer}, not ${label}`);
    return { outcome: answer.includes("@") ? "named" : answer, right };
  });
  const having = (wanted: string): typeof judged => judged.filter(({ outcome }) => outcome === wanted);
  const score = (wanted: string): string =>
    `${having(wanted).filter(({ right }) => right).length} of ${having(wanted).length}`;
  return {
    values: judged.length,
    "named rightly": score("named"),
    "in doubt": having("doubt").length,
    "worked out rightly": score("worked-out"),
    "rightly no source": score("none"),
  };
}

if (values.draw)
  for (const { position, half } of sample(data, +values.draw, +values.holders)) console.log(`${half}: ${position}`);
else {
  const rows = Object.entries(halves).flatMap(([half, labels]) =>
    Object.entries(METHODS).map(([name, method]) => [`${half}, ${name}`, scoreOf(labels, method)]),
  );
  console.table(Object.fromEntries(rows));
}
