import {
  type Attribution,
  type Blame,
  type BlameQuery,
  type Finding,
  listed,
  NotFoundError,
  needsAttention,
  oneLine,
} from "@headwater/model";
import { unique } from "../../common/collections.ts";
import { findSurface } from "../../judge/surface.ts";
import type { Run } from "../../link/run.ts";
import { inOrder } from "../../link/surveys.ts";
import { findEvent } from "../find-event.ts";
import { attribute } from "./attribute.ts";
import type { Judged } from "./signals/signal.ts";

/** For the finding or step that is asked about. By default, for the run's failure, or else for its worst finding. */
export function blame(run: Judged, query: BlameQuery, ofFailure: () => Attribution | null): Attribution | null {
  const event = query.event === undefined ? undefined : findEvent(run, query.event);
  const findings = run.findings.filter(({ events }) => events.length > 0 && (!event || events[0] === event.id));
  const ofFinding = (finding: Finding): Attribution =>
    attribute(run, { event: findEvent(run, finding.events[0]), reason: `it has the finding ${finding.rule}`, finding });

  if (query.finding !== undefined) return ofFinding(findingNamed(findings, query.finding));
  const worst = findings.find(needsAttention);
  if (event)
    return worst && event.status !== "error"
      ? ofFinding(worst)
      : attribute(run, { event, reason: ASKED, isAsked: true });
  const failure = ofFailure();
  if (failure) return failure;
  const marked = query.failed ? findSurface(run, true) : undefined;
  return marked ? attribute(run, marked) : worst ? ofFinding(worst) : null;
}

const ASKED = "it is the step that was asked about";

function findingNamed(findings: Finding[], rule: string): Finding {
  const found = findings.find((finding) => finding.rule === rule);
  if (found) return found;
  const rules = unique(findings.map(({ rule }) => rule));
  const hint = rules.length > 0 ? `There ${rules.length > 1 ? "are" : "is"} ${listed(rules, 12)}` : "There is none";
  throw new NotFoundError(`No finding here has the rule "${oneLine(rule, 80)}". ${hint}.`);
}

export function withCited(run: Run, attribution: Attribution | null): Blame {
  const { surface, lastCheckpoint, suspects = [], contaminated = [], lastingEffects = [] } = attribution ?? {};
  const ofSuspects = suspects.flatMap(({ event, evidence, path }) => [event, ...evidence, ...path]);
  const cited = [surface, lastCheckpoint, ...ofSuspects, ...contaminated, ...lastingEffects];
  const events = inOrder(cited.flatMap((id) => (id && run.withId(id)) || []));
  return { attribution, events: events.map(run.shown), gaps: run.gaps.list() };
}
