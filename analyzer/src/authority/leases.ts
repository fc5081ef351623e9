import { maxBy } from "../collections.ts";
import { type Event, hasRealTime } from "../events/event.ts";
import { ByPattern } from "./by-pattern.ts";

export interface LeaseStanding {
  state: "live" | "expired" | "revoked";
  /** Its latest grant, renewal or revocation. */
  event: Event;
  id: string;
  expiresAt?: string;
}

interface Lease extends Omit<LeaseStanding, "state"> {
  scopes: string[];
  /** The time from which it permits nothing, in milliseconds. */
  lapsesAt: number;
  isReplaced: boolean;
}

/** The run's leases, as of the last event that it was shown. */
export class Leases {
  private readonly byId = new Map<string, Lease>();
  private readonly all: Lease[] = [];
  private readonly byScope = new ByPattern<Lease>();

  note(event: Event): void {
    const given = event.details?.lease ?? {};
    const earlier = this.byId.get(given.id ?? event.id);
    if (earlier) earlier.isReplaced = true;
    const { id = event.id, scopes = earlier?.scopes ?? [], expiresAt = earlier?.expiresAt } = given;
    const expiry = expiresAt === undefined ? Number.POSITIVE_INFINITY : Date.parse(expiresAt);
    const lapsesAt = given.action === "revoke" ? Number.NEGATIVE_INFINITY : expiry;
    const lease = { event, id, scopes, expiresAt, lapsesAt, isReplaced: false };
    this.byId.set(id, lease);
    this.all.push(lease);
    this.byScope.add(scopes, lease);
  }

  /** The latest lease that was live when `event` started. */
  liveAt(event: Event): LeaseStanding | undefined {
    const lease = latestLive(this.all, timeOf(event));
    return lease && standingOf(lease, timeOf(event));
  }

  /** Each lease as it stands at a time in milliseconds. */
  asOf(now: number): (LeaseStanding & { scopes: string[] })[] {
    return this.all.flatMap((lease) => (lease.isReplaced ? [] : { ...standingOf(lease, now), scopes: lease.scopes }));
  }

  /** A live lease of the scope, or else the one that lapsed last. */
  covering(effect: Event, scope: string): LeaseStanding | undefined {
    const [lists, now] = [this.byScope.fitting([scope]), timeOf(effect)];
    const latest = (pick: (leases: Lease[]) => Lease | undefined): Lease | undefined =>
      maxBy(
        lists.flatMap((leases) => pick(leases) ?? []),
        ({ event }) => event.index,
      );
    const lease =
      latest((leases) => latestLive(leases, now)) ?? latest((leases) => leases.findLast((one) => !one.isReplaced));
    return lease && standingOf(lease, now);
  }
}

/** Where an event has no time, nothing has expired. */
const timeOf = (event: Event): number => (hasRealTime(event) ? Number(event.start / 1_000_000n) : -Number.MAX_VALUE);

function latestLive(leases: Lease[], now: number): Lease | undefined {
  return leases.findLast(({ isReplaced, lapsesAt }) => !isReplaced && now < lapsesAt);
}

function standingOf({ event, id, expiresAt, lapsesAt }: Lease, now: number): LeaseStanding {
  const lapse = event.details?.lease?.action === "revoke" ? "revoked" : "expired";
  return { event, id, expiresAt, state: now < lapsesAt ? "live" : lapse };
}
