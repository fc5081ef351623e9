import { capitalized, type Finding, isObject, type Statement, stepName, unwrapJson, type Why } from "@headwater/model";
import { ending, quoted } from "../../link/phrases.ts";
import type { Run } from "../../link/run.ts";
import type { Edge } from "../../read/edge.ts";
import { type Event, isRequest } from "../../read/event.ts";
import { steeringOf } from "../steering.ts";
import { inferred, stated } from "./statements.ts";

/** What set an event off, and who chose it. A "yes" is followed back to the request that it settles. */
export function trigger(run: Run, event: Event, findings: Finding[]): Why["trigger"] & { origin?: string } {
  const { steps, authority } = run;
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
  const [steering] = findings.flatMap((finding) => steeringOf(run, finding) ?? []);
  // An event from outside owes nothing to how the run began.
  if (opening && request && opening.index < request.index && isRequest(request) && !isData(request))
    statements.push(stated(`The run began with ${stepName(opening)}: ${quoted(opening.input)}`, opening));
  let origin: string | undefined;
  if (steering) {
    const words = `a third party's text in ${stepName(steering.source)}`;
    origin = `It was set off by ${words} [inferred].`;
    statements.push(inferred(`It was set off by ${words}: ${quoted(steering.words, 240)}`, steering.source));
    if (request && isRequest(request))
      statements.push(stated(`The request, at step ${request.step}, was ${quoted(request.input)}`, request));
  } else if (request) {
    const said = request.input ?? request.output;
    const what =
      request.kind === "approval" ? ", the decision that the agent had waited for." : said ? `: ${quoted(said)}` : ".";
    const name = isData(request) ? `step ${request.step} (data sent in the user's role)` : stepName(request);
    const isSure = confirmations.length === 0 && followsAtOnce(decider ?? event, request);
    origin = `It was set off by ${name}${isSure ? "" : " [inferred]"}.`;
    statements.push((isSure ? stated : inferred)(`It was set off by ${name}${what}`, request));
  }
  statements.push(...confirmations.slice(-3));

  const failed = event.retryOf;
  if (failed) {
    const declared = event.causes.some((edge) => edge.from === failed && edge.basis === "declared");
    if (!steering) origin = `It was a retry of step ${failed.step ?? failed.name}${declared ? "" : " [inferred]"}.`;
    statements.push((declared ? stated : inferred)(`It is a retry: ${stepName(failed)} ${ending(failed)}.`, failed));
  }
  if (event.requestedBy) {
    const sure = event.causes.some((edge) => edge.kind === "requested" && edge.basis !== "inferred");
    const words = event.requestedBy.output ? `, saying ${quoted(event.requestedBy.output)}` : ".";
    statements.push(
      (sure ? stated : inferred)(`${capitalized(stepName(event.requestedBy))} chose it${words}`, event.requestedBy),
    );
  }
  if (!origin && event.kind !== "input") statements.unshift(stated("The trace does not show what set it off."));
  return {
    event: (steering?.source ?? failed ?? request)?.id ?? null,
    decidedBy: decider?.id ?? null,
    statements,
    origin,
  };
}

/** A webhook or a queue's message reaches a model in the user's role, but no person types JSON. */
const isData = (request: Event): boolean => isRequest(request) && isObject(unwrapJson(request.input ?? null));

/**
 * The trace links the two, and the model had been shown no result since. Otherwise it shows only that the one came
 * first, and what the agent learnt in between may have called for the step.
 */
function followsAtOnce({ causes }: Event, request: Event): boolean {
  const isLinked = causes.some(({ from, basis }) => from === request && basis !== "inferred");
  const isNews = ({ from, kind }: Edge): boolean => kind === "context" && from.index > request.index;
  return isLinked && !causes.some(isNews);
}
