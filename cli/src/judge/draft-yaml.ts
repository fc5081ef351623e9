// A drafted policy as a file for a person to read, with what its trial showed beside each rule.
import { oneLine, plural } from "@headwater/model";
import type { Draft, TriedRule } from "@headwater/server/judge";

export async function draftYaml({ policy, rules, rejected, runs, flagged }: Draft, model: string): Promise<string> {
  const { Document, isNode, visit } = await import("yaml");
  const filled = Object.entries(policy).filter(([, value]) => value && Object.keys(value).length > 0);
  const document = new Document(Object.fromEntries(filled), { aliasDuplicateObjects: false });
  document.commentBefore = comment([
    `Drafted by the model ${model} from the agent's own instructions. Read each rule before you rely on it.`,
    `It flags ${flagged} of the ${plural(runs, "run")} that it was tried on.`,
    ...rejected.map(({ name, why }) => `Left out: ${name}. ${why}`),
  ]);
  const places = new Map<string, number>();
  for (const rule of rules) {
    const place = places.get(rule.part) ?? 0;
    places.set(rule.part, place + 1);
    const node = document.getIn([rule.part, place], true);
    if (isNode(node)) node.commentBefore = comment(notesOn(rule));
  }
  visit(document, {
    Pair(_, { key, value }) {
      if (`${key}` === "tool" && isNode(value)) Object.assign(value, { flow: true });
    },
  });
  return document.toString({ lineWidth: 120, flowCollectionPadding: false });
}

/** On one line each, or a trace's text could end the comment. */
const comment = (lines: string[]): string =>
  lines.map((line) => ` ${oneLine(line.replace(/\p{Cc}/gu, " "), 300)}`).join("\n");

function notesOn({ part, when, source, runs: { applied, broken, unknown }, example }: TriedRule): string[] {
  if (!when) return [`From: ${source}`];
  if (applied === 0) return ["Not tried: no run calls this tool."];
  const called = `Its tool is called in ${plural(applied, "run")}.`;
  if (part === "nonGoals") return [called];
  const counts = `${called} It is broken in ${broken}${unknown > 0 ? `, and unknown in ${unknown}` : ""}.`;
  return example ? [counts, `For one: ${example}`] : [counts];
}
