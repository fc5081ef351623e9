// An instruction is found by the words of the tool's name. So none is found across languages, and the closest sentence
// of a long policy may not be the one that decides.
import { wordSet } from "../../common/collections.ts";
import type { Stream } from "../../common/flow.ts";
import { UndoableMap } from "../../common/undo.ts";
import { addEdge } from "../../read/edge.ts";
import type { Event } from "../../read/event.ts";
import { textWords } from "../../read/payloads.ts";
import { runsCommand } from "../actions/access.ts";
import { proseOf, stemsOf, type TopicalSentence, topicalSentences } from "./sentences.ts";

/** These say that something is changed, and not what, so any instructions have them. */
const PLAIN = stemsOf(`create add insert put post write edit update modify change set patch replace save apply make
  issue send submit run execute file text str multi tool the for with and mcp`);
const EDITS = stemsOf("update modify change edit");
/** Among more sentences than this, one that neither permits nor forbids anything is taken to only describe. */
const FEW = 3;
const BINDING =
  wordSet(`must only never cannot can not don always unless may should before requires nur nie niemals nicht
  muss müssen darf dürfen immer solo sólo nunca siempre debe puede seulement jamais toujours doit peut apenas sempre deve mai`);
const MAX_TEXTS = 4;

const known = new WeakMap<Event, { sentences: TopicalSentence[]; byTool: Map<string, TopicalSentence[]> }>();

/** The sentences of some instructions that speak of what a tool does. */
export function sentencesOn(tool: string, instructions: Event): TopicalSentence[] {
  const own = known.get(instructions) ?? {
    sentences: topicalSentences(proseOf(instructions.input)),
    byTool: new Map(),
  };
  known.set(instructions, own);
  const found = own.byTool.get(tool) ?? speakingOf(tool.replace(/^mcp__.*?__/, ""), own.sentences);
  own.byTool.set(tool, found);
  return found;
}

function speakingOf(tool: string, sentences: TopicalSentence[]): TopicalSentence[] {
  const words = [...stemsOf(tool)];
  const telling = words.filter((stem) => !PLAIN.has(stem));
  // In `cancel_order` the verb tells the tool from its fellows, and in `update_order_address` the last noun.
  const key = telling[0] === words[0] ? telling[0] : telling[telling.length - 1];
  const found = sentences.filter(
    ({ text, stems, topic }) => stems.has(key) || topic.has(key) || (words.length > 1 && text.includes(tool)),
  );
  if (found.length <= FEW) return found;
  const rules = found.filter(({ text }) => textWords(text).some((word) => BINDING.has(word)));
  const verbs = EDITS.has(words[0]) ? [...EDITS] : [words[0]];
  const onTopic = rules.filter(({ topic }) => verbs.some((verb) => topic.has(verb)));
  return onTopic.length > 0 ? onTopic : rules;
}

/** Links an effect to the instructions of its agent, if they speak of it. */
export function linkInstructions(events: Stream<Event>): void {
  const given = new UndoableMap<string, Event[]>();
  const readerOf = ({ actor, delegation }: Event): string => `${delegation?.id} ${actor}`;
  events.each((event) => {
    if (event.kind === "model") {
      for (const { from, kind } of event.causes)
        if (kind === "context" && from.role === "system")
          given.set(readerOf(event), [...(given.get(readerOf(event)) ?? []), from].slice(-MAX_TEXTS));
    } else if (event.effect && event.requestedBy && given.size > 0) {
      const texts = given.get(readerOf(event.requestedBy));
      const instructions = texts?.findLast((text) => sentencesOn(event.name, text).length > 0);
      if (instructions && !runsCommand(event))
        addEdge(instructions, event, "grounds", { confidence: 0.6, relation: "falls-under" });
    }
  });
}
