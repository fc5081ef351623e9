// How often a named source is right: `npm run bench -- origins [--errors] [--draw SEED] DATA`.
// DATA is the folder of public runs that labels.json names. All labels are a model's. Each gives the places that are a
// right source, with an offset where one message holds the value in two senses, or `worked-out`, or `made-up`.
import { readFileSync } from "node:fs";
import { parseArgs } from "node:util";
import { groupBy } from "@headwater/model";
import type { Run } from "../../analyzer/src/link/run.ts";
import { quantitiesIn } from "../../analyzer/src/link/values/quantities.ts";
import type { Event } from "../../analyzer/src/read/event.ts";
import { type Drawn, sample } from "./sample.ts";
import { givenBy, holdersOf, patternOf, placeOf } from "./statements.ts";

/** A place with its offset, or else `worked-out`, `doubt` or `none`. */
type Answer = string;

const { values, positionals } = parseArgs({
  options: { errors: { type: "boolean" }, draw: { type: "string" } },
  allowPositionals: true,
});
const labels: Record<string, string> = Object.assign(
  {},
  ...Object.values(JSON.parse(readFileSync("bench/origins/labels.json", "utf8"))),
);

function analyzer({ uses }: Run, { event, at, kind, text }: Drawn): Answer {
  const sought = kind === "name" ? text : (quantitiesIn(text)[0]?.canonical ?? text);
  const use = uses[event.index].find(({ path, whole, value }) =>
    at[0] === "@" ? value.type !== "passage" && value.text.includes(sought) && (kind === "name" || value.text === sought) : whole && path === at,
  );
  if (use?.grounding === "derived") return "worked-out";
  if (use?.grounding !== "copied") return "none";
  return use.origin ? `${placeOf(use.origin.event)}@${use.origin.start}` : "doubt";
}

function holder(which: 0 | -1): (run: Run, drawn: Drawn) => Answer {
  return (run, drawn) => {
    const event: Event | undefined = holdersOf(run, drawn).at(which);
    const places = event ? [...givenBy(event).matchAll(patternOf(drawn))] : [];
    return event ? `${placeOf(event)}@${places.at(which)?.index}` : "none";
  };
}

const METHODS = { Headwater: analyzer, "first holder": holder(0), "latest holder": holder(-1) };

function isRight(answer: Answer, label: string): boolean {
  const right = label.split(" ");
  if (answer === "none") return right.includes("made-up");
  return right.includes(answer) || right.includes(answer.split("@")[0]);
}

const drawn = sample(positionals[0], +(values.draw ?? 1));
if (values.draw) for (const { position, half } of drawn) console.log(`${half}: ${position}`);
const rows = [...groupBy(drawn.filter(({ position }) => labels[position]), ({ half }) => half)].sort().flatMap(([half, all]) =>
  Object.entries(METHODS).map(([name, method]) => {
    const judged = all.map((one) => {
      const answer = method(one.run, one);
      const right = isRight(answer, labels[one.position]);
      if (values.errors && !right && method === analyzer)
        console.log(`${half}: ${one.position} ${one.text} is ${answer}, not ${labels[one.position]}`);
      return { outcome: answer.includes("@") ? "named" : answer, right };
    });
    const having = (wanted: string): typeof judged => judged.filter(({ outcome }) => outcome === wanted);
    const score = (wanted: string): string =>
      `${having(wanted).filter(({ right }) => right).length} of ${having(wanted).length}`;
    const row = {
      values: all.length,
      "named rightly": score("named"),
      "in doubt": having("doubt").length,
      "worked out rightly": score("worked-out"),
      "rightly no source": score("none"),
    };
    return [`${half}, ${name}`, row];
  }),
);
console.table(Object.fromEntries(rows));
