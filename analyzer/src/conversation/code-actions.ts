import type { Json } from "@headwater/model";
import { type Event, isStep, markInferred } from "../events/event.ts";
import { textOf } from "../events/payloads.ts";
import { inferredLink, type Link } from "../graph/link.ts";
import { codeBlocksIn } from "./code-blocks.ts";

const SHELLS = /^(?:sh|bash|shell|zsh|console)$|_bash/;
const DATA = /^(?:json|ya?ml|xml|csv|text|txt|plaintext|markdown|md|diff)$/;
/** How a harness opens the message in which it hands back what the code printed. */
const OBSERVATION =
  /^\W{0,3}(?:observation|execution (?:result|logs?|output)|(?:code|command|terminal) output|exit ?code|returncode|output>|stdout|traceback \(most)/i;
/** A harness may let one other speaker go first. */
const MAX_STEPS_TO_RESULT = 2;

/**
 * Some agents act by writing code in their reply. Where the trace shows that the code was run, by a result that no
 * call asked for or by a harness's report of it, that step becomes the action. Code that is only shown stays text.
 */
export function readCodeActions(events: Event[], links: Link[]): void {
  const written = new Map<Event | undefined, { model: Event; action: CodeAction; stepsSince: number }>();
  for (const event of events.filter(isStep)) {
    const pending = written.get(event.thread);
    if (pending && ++pending.stepsSince > MAX_STEPS_TO_RESULT) written.delete(event.thread);
    else if (pending && isResult(event)) {
      if (event.kind === "input") {
        Object.assign(event, { kind: "tool", name: pending.action.name, role: undefined, output: event.input });
        markInferred(event, "kind");
      }
      event.input = pending.action.input;
      event.requestedBy = pending.model;
      links.push(inferredLink(pending.model, event, "requested", 0.85));
      written.delete(event.thread);
    }
    const action = event.kind === "model" && !event.reply?.calls.length ? codeIn(textOf(event.output)) : undefined;
    if (action) written.set(event.thread, { model: event, action, stepsSince: 0 });
  }
}

interface CodeAction {
  name: string;
  input: Json;
}

function isResult(event: Event): boolean {
  if (event.kind === "input") return event.role !== "system" && OBSERVATION.test(textOf(event.input).slice(0, 100));
  return event.kind === "tool" && !event.requestedBy && event.input === undefined && event.output !== undefined;
}

function codeIn(text: string): CodeAction | undefined {
  const blocks = codeBlocksIn(text).filter(({ language, code }) => code !== "" && !DATA.test(language));
  if (blocks.length === 0) return undefined;
  const code = blocks.map((block) => block.code).join("\n");
  return blocks.every(({ language }) => SHELLS.test(language))
    ? { name: "shell", input: { command: code } }
    : { name: "run code", input: { program: code } };
}
