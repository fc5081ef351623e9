import {
  InputError,
  isoTime,
  type JsonObject,
  NotFoundError,
  oneLine,
  type Triage,
  type TriageRequest,
  timeRange,
} from "@headwater/model";
import type { Store } from "@headwater/store";

const STATES = { confirm: "confirmed", dismiss: "dismissed", fix: "fixed", reopen: "open" } as const;

/** Records what someone says of an incident. It is logged first, so nothing is done with no trail. Gives what stands afterwards. */
export async function triage(
  store: Store,
  incident: string,
  { action, run, fixedAt, undoes, by }: TriageRequest,
  caller: string,
  log: (action: string, details: JsonObject) => Promise<void>,
): Promise<Triage | null> {
  const history = await store.triage.history(incident);
  if (history.length === 0 && !(await store.triage.markOfRun(incident)))
    throw new NotFoundError(`There is no incident ${oneLine(incident, 40)}. \`headwater incidents\` lists their ids.`);
  if (action === "undo") {
    const undone = history.findLast(({ at }) => at === (undoes ?? at));
    if (!undone) throw new InputError(`Incident ${incident} has nothing to undo.`);
    await log("incident.undo", { incident, state: undone.state, saidAt: isoTime(undone.at) });
    await store.triage.takeBack(incident, undone, caller);
    return history.findLast((said) => said !== undone) ?? null;
  }

  const now = BigInt(Date.now()) * 1_000_000n;
  // It must come last, even if another server's clock is ahead.
  const next = BigInt(history.at(-1)?.at ?? 0) + 1n;
  const said: Triage = {
    state: STATES[action],
    at: `${now > next ? now : next}`,
    fixedAt: action === "fix" ? timeOfFix(fixedAt, now) : null,
    caller,
    by: by ?? null,
  };
  const seenRun = run === undefined ? undefined : await markOf(store, incident, run);
  // A typed name stays out, since the log can never be erased.
  await log(`incident.${action}`, { incident, ...(said.fixedAt && { fixedAt: isoTime(said.fixedAt) }) });
  await store.triage.add(incident, said, seenRun);
  return said;
}

function timeOfFix(typed: string | undefined, now: bigint): string {
  const { since = now } = timeRange({ since: typed }, Number(now / 1_000_000n));
  if (since > now) throw new InputError("That time is still to come. Mark the incident as fixed once the fix is live.");
  return `${since}`;
}

async function markOf(store: Store, incident: string, run: string): Promise<string> {
  const { id } = await store.resolveRun(run, { whole: true });
  const mark = await store.triage.markOfRun(incident, id);
  if (!mark) throw new InputError(`The run ${oneLine(run, 80)} is not in incident ${incident}.`);
  return mark;
}
