import type { RunEvent } from "../run/event.ts";

type Part = string | false | undefined;

const after = (words: string, value: string | string[] | undefined): Part =>
  value !== undefined && value.length > 0 && `${words} ${[value].flat().join(", ")}`;

const LEASE_ACTIONS = { grant: "granted", renew: "renewed", revoke: "revoked" };
const WAITS = { event: "an event", time: "a time", human: "a person" };

/** What an event with no payload declares about itself: "lease granted, for deploy, by kim". */
export function declaredLine(event: Pick<RunEvent, "kind" | "details">): string {
  return partsOf(event).filter(Boolean).join(", ");
}

function partsOf({ kind, details = {} }: Pick<RunEvent, "kind" | "details">): Part[] {
  const { intent, plan, lease, approval, wait, checkpoint, resume, handoff, recovery } = details;
  switch (kind) {
    case "intent":
      return [intent?.contract?.goals?.join("; "), after("because", intent?.reason)];
    case "plan":
      return [plan?.steps?.join("; ")];
    case "lease":
      return [
        after("lease", lease?.action && LEASE_ACTIONS[lease.action]),
        after("for", lease?.scopes),
        after("by", lease?.by),
        after("until", lease?.expiresAt),
      ];
    case "approval":
      return [approval?.decision, after("by", approval?.by)];
    case "wait":
      return [after("waits for", wait?.for && WAITS[wait.for]), after("until", wait?.until)];
    case "checkpoint":
      return [after("checkpoint of", checkpoint?.saved)];
    case "resume":
      return [after("from checkpoint", resume?.checkpoint), after("looked again at", resume?.reobserved)];
    case "handoff":
      return [after("handed to", handoff?.to), after("with", handoff?.passed)];
    case "recovery":
      return [recovery?.type, recovery?.result];
    default:
      return [];
  }
}
