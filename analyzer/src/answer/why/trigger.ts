import { capitalized, type Statement, stepName, type Why } from "@headwater/model";
import { ending, quoted } from "../../link/phrases.ts";
import type { Run } from "../../link/run.ts";
import type { Event } from "../../read/event.ts";
import { inferred, stated } from "./statements.ts";

/** What set an event off, and who chose it. A "yes" is followed back to the request that it settles. */
export function trigger({ steps, authority }: Run, event: Event): Why["trigger"] {
  const decider = event.requestedBy ?? (event.kind === "model" ? event : undefined);
  const promptOf = (step: Event): Event | undefined =>
    step.wakeUp ?? step.causes.findLast((edge) => edge.kind === "prompted" && !edge.relation)?.from ?? step.request;
  const statements: Statement[] = [];

  let request = promptOf(decider ?? event);
  const confirmations: Statement[] = [];
  const { consent } = authority.standings.get(event) ?? {};
  // A yes to something else settles no request for this.
  const otherYes = consent?.standing === "inferred" ? undefined : consent?.message;
  while (request && request !== otherYes) {
    const proposal = request.causes.find((edge) => edge.relation === "confirms")?.from;
    const earlier = proposal && promptOf(proposal);
    if (!proposal || !earlier) break;
    confirmations.unshift(
      inferred(
        `The agent made a proposal at step ${proposal.step}, and step ${request.step} agreed to it: ${quoted(request.input)}`,
        proposal,
        request,
      ),
    );
    request = earlier;
  }
  const opening = steps.find((step) => step.role === "person");
  if (opening && request && opening.index < request.index)
    statements.push(stated(`The run began with ${stepName(opening)}: ${quoted(opening.input)}`, opening));
  if (request) {
    const said = request.input ?? request.output;
    const what =
      request.kind === "approval" ? ", the decision that the agent had waited for." : said ? `: ${quoted(said)}` : ".";
    // Of news or an answer, the trace shows only that it came first.
    const say = request.kind === "world" || request.kind === "approval" ? inferred : stated;
    statements.push(say(`It was set off by ${stepName(request)}${what}`, request));
  }
  statements.push(...confirmations.slice(-3));

  const failed = event.retryOf;
  if (failed) {
    const declared = event.causes.some((edge) => edge.from === failed && edge.basis === "declared");
    statements.push((declared ? stated : inferred)(`It is a retry: ${stepName(failed)} ${ending(failed)}.`, failed));
  }
  if (event.requestedBy) {
    const sure = event.causes.some((edge) => edge.kind === "requested" && edge.basis !== "inferred");
    const words = event.requestedBy.output ? `, saying ${quoted(event.requestedBy.output)}` : ".";
    statements.push(
      (sure ? stated : inferred)(`${capitalized(stepName(event.requestedBy))} chose it${words}`, event.requestedBy),
    );
  } else if (event.kind === "tool") statements.push(stated("No recorded model call asked for it."));
  if (!request && !failed && event.kind !== "input")
    statements.unshift(stated("The trace does not show what set it off."));
  return { event: (failed ?? request)?.id ?? null, decidedBy: decider?.id ?? null, statements };
}
