// Scores how consent is read from a reply: `npm run bench -- consent [--errors] [DATA]`.
// DATA is the folder of public runs that labels.json names. All labels are a model's.
// The replies are simulated customers' in τ-bench and AgentRx, and model-written phrases. Some rules were later drawn
// from the phrases, so today's score on them is no longer an unseen one.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { analyze } from "@headwater/analyzer";
import { readTraceFile } from "@headwater/collector";
import { groupBy } from "@headwater/model";

/** With `order`, the person asked for the effect or picked an option, and said no yes to a proposal. */
type Label = "yes" | "order" | "no";

interface Case {
  set: string;
  label: Label;
  /** The last one asks for the effect. */
  messages: { role: string; content?: string; tool_calls?: unknown[] }[];
}

const read = (...path: string[]): string => readFileSync(join(...path), "utf8");
const HERE = "bench/consent";
const policies = [{ humanDecisions: [{ name: "any change", when: { tool: "*" } }] }];

function callOf(name: string, input: string): Case["messages"][number] {
  return { role: "assistant", tool_calls: [{ id: "last", type: "function", function: { name, arguments: input } }] };
}

/** A line `> TOOL | ARGUMENTS | PROPOSAL` is followed by lines `LABEL REPLY`. */
function phrases(set: string): Case[] {
  const [, ...blocks] = read(HERE, `${set}.txt`).split(/^> /m);
  return blocks.flatMap((block) => {
    const [head, ...lines] = block.trim().split("\n");
    const [name, input, proposal] = head.split(" | ");
    return lines.map((line) => ({
      set,
      label: line.split(" ")[0] as Label,
      messages: [
        { role: "user", content: "Hello." },
        { role: "assistant", content: proposal },
        { role: "user", content: line.slice(line.indexOf(" ") + 1) },
        callOf(name, input),
      ],
    }));
  });
}

/** Each is named `FILE RUN MESSAGE`, by the first effect after a reply, or `FILE RUN REPLY TOOL` if none followed. */
function realReplies(folder: string): Case[] {
  const sets: Record<string, Record<string, Label>> = JSON.parse(read(HERE, "labels.json"));
  return Object.entries(sets).flatMap(([set, labels]) =>
    Object.entries(labels).map(([place, label]) => {
      const [file, run, message, tool] = place.split(" ");
      const { traj, messages = traj } = [JSON.parse(read(folder, file))].flat()[+run];
      return { set, label, messages: [...messages.slice(0, +message + 1), ...(tool ? [callOf(tool, "{}")] : [])] };
    }),
  );
}

function standingOf({ messages }: Case): string | undefined {
  const { records } = readTraceFile({ name: "chat.json", bytes: Buffer.from(JSON.stringify(messages)) }).batches[0];
  const { steps } = analyze("run", records, { policies }).facts();
  return steps.findLast(({ effect }) => effect)?.effect?.approval;
}

const { values, positionals } = parseArgs({ options: { errors: { type: "boolean" } }, allowPositionals: true });
const cases = [...phrases("tuning"), ...phrases("fresh"), ...positionals.flatMap(realReplies)];
const judged = cases.map((one) => ({ ...one, standing: standingOf(one) }));

const rows = [...groupBy(judged, ({ set, label }) => `${set}: ${label}`)].map(([name, all]) => {
  const having = (wanted: string): number => all.filter(({ standing }) => standing === wanted).length;
  return [
    name,
    { replies: all.length, inferred: having("inferred"), unclear: having("unclear"), missing: having("missing") },
  ];
});
console.table(Object.fromEntries(rows.sort()));

for (const { set, label, standing, messages } of values.errors ? judged : []) {
  const reply = messages.findLast(({ role }) => role === "user")?.content;
  if ((label === "yes") !== (standing === "inferred")) console.log(`${set}: ${label} stands as ${standing}: ${reply}`);
}
