import type { Event } from "../../read/event.ts";

/** The first event that showed a claim or a memory to be wrong. */
export function refuterOf(belief: Event): Event | undefined {
  const refuters = belief.consequences.flatMap(({ to, relation }) =>
    relation === "refutes" || (relation === "verifies" && to.status === "error") ? to : [],
  );
  return refuters.sort((a, b) => a.index - b.index)[0];
}
