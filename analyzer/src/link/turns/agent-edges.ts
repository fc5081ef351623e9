import { oneLine } from "@headwater/model";
import { Expected, type Stream } from "../../common/flow.ts";
import { UndoableMap } from "../../common/undo.ts";
import { addEdge } from "../../read/edge.ts";
import type { Event } from "../../read/event.ts";
import { nameWords, textOf, textWords } from "../../read/payloads.ts";

/** Links a sub-agent's last reply to the model call of its caller that was first shown the result. */
export function linkAnswers(events: Stream<Event>): void {
  if (!events.mayHave(({ delegation }) => delegation)) return;
  const answers = new UndoableMap<Event, Event>();
  const expected = new Expected();
  events.each((event) => {
    for (const { from, kind } of event.causes)
      if (kind === "context" && answers.has(from)) expected.add(from.id, event);
    if (!event.delegation || (event.kind !== "model" && event.kind !== "output")) return;
    answers.set(event.delegation, event);
    expected.arrive(event.delegation.id);
  });
  events.each((to) => {
    for (const { from, basis, confidence } of to.causes.filter(({ kind }) => kind === "context")) {
      const answer = answers.get(from);
      // A caller that went on while its sub-agent worked was shown only that the work had begun.
      if (answer && answer.index <= to.index) addEdge(answer, to, "value", { basis, confidence, relation: "answers" });
    }
  });
}

/** How many of a speaker's last steps may be the one that hands over. */
const HANDOVER_STEPS = 3;
const MAX_SEARCHED = 4000;
const OPENS_WITH_REQUEST = /^\W{0,4}(?:please|(?:can|could|would) you|bitte|por favor|veuillez|пожалуйста|请)/iu;

/**
 * Where agents take turns, links the message or call that hands work over to the first model call of the agent that
 * takes it. It must name that agent or open with a request: merely speaking last hands nothing over.
 */
export function linkHandovers(events: Stream<Event>): void {
  const turns = new UndoableMap<Event | undefined, Event[]>();
  events.each((event) => {
    const { actor, delegation } = event;
    if (event.kind === "input" && event.role === "person") turns.delete(delegation);
    else if (actor && (event.kind === "model" || event.kind === "input" || event.requestedBy?.actor === actor)) {
      const turn = turns.get(delegation) ?? [];
      const continues = turn[0]?.actor === actor;
      if (!continues && event.kind === "model") for (const step of turn) linkHandover(step, event, actor);
      turns.set(delegation, continues ? [...turn, event].slice(-HANDOVER_STEPS) : [event]);
    }
  });
}

function linkHandover(from: Event, to: Event, taker: string): void {
  const isSpeech = from.kind === "model" || from.kind === "input";
  const said = textOf(from.kind === "model" ? from.output : from.input);
  const words = isSpeech ? said : `${from.name} ${said}`;
  const ends =
    words.length > MAX_SEARCHED ? `${words.slice(0, MAX_SEARCHED / 2)} ${words.slice(-MAX_SEARCHED / 2)}` : words;
  const names = ` ${textWords(ends).join(" ")} `.includes(` ${nameWords(taker).join(" ")} `);
  if (!names && !(isSpeech && OPENS_WITH_REQUEST.test(ends))) return;
  const evidence = [{ value: names ? taker : oneLine(ends, 80) }];
  addEdge(from, to, "prompted", { confidence: names ? 0.75 : 0.6, relation: "delegates", evidence });
}
