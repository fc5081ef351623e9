import { capitalized, oneLine, type Reversibility, stepName, type Why } from "@headwater/model";
import { shortfallOf } from "../../link/actions/remainder.ts";
import { complaintOf } from "../../link/grounds/errors.ts";
import { ending, quoted } from "../../link/phrases.ts";
import { type Event, isAction } from "../../read/event.ts";
import { inferred, stated } from "./statements.ts";

const UNDOING: Partial<Record<Reversibility, string>> = {
  reversible: "It can be undone.",
  compensatable: "It cannot be undone, but it can be compensated.",
  partial: "It can be undone only in part.",
  irreversible: "It cannot be undone.",
};

const FOLLOW_UPS: Record<string, string> = {
  verifies: "checked it",
  compensates: "compensated for it",
  "rolls-back": "rolled it back",
  repairs: "repaired it",
  "retry-of": "tried it again",
  "outcome-of": "followed it up",
};

export function result(event: Event): Why["result"] {
  if (!isAction(event) && event.status === "ok") return { statements: [] };
  const returned = event.status === "ok" && event.output ? `, and returned ${quoted(event.output)}` : ".";
  const shortfall = shortfallOf(event);
  const statements = [
    (shortfall || event.inferred?.includes("status") ? inferred : stated)(`It ${ending(event)}${returned}`, event),
  ];
  const complaint = event.status === "error" ? complaintOf(event) : "";
  if (complaint && !ending(event).includes(oneLine(complaint, 400)))
    statements.push(stated(`${event.error ? "In full, it" : "It"} said ${quoted(complaint, 400)}`, event));
  const { effect } = event;
  if (effect && !shortfall && event.status === "ok" && event.span.status.code !== "ok" && effect.basis !== "declared") {
    statements.push(inferred("Success here means only that the result shows no error."));
  }
  if (effect?.basis === "inferred") statements.push(inferred(`It counts as an effect because ${effect.reason}.`));
  const undoing = effect && event.status !== "error" && shortfall !== "dry-run" && UNDOING[effect.reversibility];
  if (undoing)
    statements.push(stated(shortfall === "pending" ? undoing.replace("It", "If it goes through, it") : undoing));
  if (event.details?.effect?.sandbox) statements.push(stated("It ran in a sandbox."));
  for (const { to, relation, basis } of event.consequences) {
    const did = FOLLOW_UPS[relation ?? ""];
    if (did)
      statements.push(
        (basis === "inferred" ? inferred : stated)(`${capitalized(stepName(to))} ${did}, and ${ending(to)}.`, to),
      );
  }
  return { statements };
}
