import { maxBy } from "../collections.ts";
import { type Event, hasRealTime } from "../events/event.ts";
import { fits } from "../patterns.ts";

export interface LeaseStanding {
  state: "live" | "expired" | "revoked";
  /** Its latest grant, renewal or revocation. */
  event: Event;
  id: string;
  expiresAt?: string;
}

interface Lease extends Omit<LeaseStanding, "state"> {
  scopes: string[];
}

/** A run may take a lease for each of its days or tasks. Only those changed most lately are still looked at. */
const MAX_KEPT = 256;

/** The run's leases, as of the last event that it was shown. */
export class Leases {
  private readonly byId = new Map<string, Lease>();

  note(event: Event): void {
    const { id = event.id, scopes, expiresAt } = event.details?.lease ?? {};
    const earlier = this.byId.get(id);
    this.byId.delete(id);
    if (this.byId.size >= MAX_KEPT) this.byId.delete(this.byId.keys().next().value ?? "");
    this.byId.set(id, {
      event,
      id,
      scopes: scopes ?? earlier?.scopes ?? [],
      expiresAt: expiresAt ?? earlier?.expiresAt,
    });
  }

  /** Each lease as it stood when `event` started. */
  at(event: Event, scope?: string): LeaseStanding[] {
    return [...this.byId.values()]
      .filter(({ scopes }) => scope === undefined || fits(scopes, scope))
      .map(({ scopes: _, ...lease }) => ({
        ...lease,
        state: stateOf(lease, hasRealTime(event) ? event.start : undefined),
      }));
  }

  /** Each lease as it stands at a time in nanoseconds. */
  asOf(now: bigint): (Lease & LeaseStanding)[] {
    return [...this.byId.values()].map((lease) => ({ ...lease, state: stateOf(lease, now) }));
  }

  /** A live lease of the scope, or else the one that lapsed last. */
  covering(effect: Event, scope: string): LeaseStanding | undefined {
    return maxBy(this.at(effect, scope), ({ state, event }) => (state === "live" ? 2 ** 32 : 0) + event.index);
  }
}

function stateOf({ event, expiresAt }: Omit<Lease, "scopes">, now: bigint | undefined): LeaseStanding["state"] {
  if (event.details?.lease?.action === "revoke") return "revoked";
  const expired = expiresAt !== undefined && now !== undefined && BigInt(Date.parse(expiresAt)) * 1_000_000n <= now;
  return expired ? "expired" : "live";
}
