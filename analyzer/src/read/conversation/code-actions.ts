import type { Json } from "@headwater/model";
import { amend } from "../../common/flow.ts";
import { UndoableMap, willChange } from "../../common/undo.ts";
import { type Event, isStep, markInferred } from "../event.ts";
import { textOf } from "../payloads.ts";
import { codeBlocksIn } from "./code-blocks.ts";
import { noteRequest } from "./tool-calls.ts";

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
export class CodeActions {
  private readonly written = new UndoableMap<
    Event | undefined,
    { model: Event; action: CodeAction; stepsSince: number }
  >();

  visit(event: Event): void {
    if (!isStep(event)) return;
    const { written } = this;
    const pending = written.size > 0 ? written.get(event.thread) : undefined;
    if (pending && ++willChange(pending).stepsSince > MAX_STEPS_TO_RESULT) written.delete(event.thread);
    else if (pending && isResult(event)) {
      if (event.kind === "input") {
        amend(event, { kind: "tool", name: pending.action.name, role: undefined, output: event.input });
        markInferred(event, "kind");
      }
      amend(event, { input: pending.action.input });
      noteRequest(pending.model, event, 0.85);
      written.delete(event.thread);
    }
    const action = event.kind === "model" && !event.reply?.calls.length ? codeIn(textOf(event.output)) : undefined;
    if (action) written.set(event.thread, { model: event, action, stepsSince: 0 });
  }
}

/** For a report that follows the model's reply in its history, whatever came between them in the run. */
export function readCodeAction(model: Event, report: Event): void {
  const actions = new CodeActions();
  for (const event of [model, report]) actions.visit(event);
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
