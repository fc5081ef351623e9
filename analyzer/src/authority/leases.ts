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
      .map(({ scopes: _, ...lease }) => {
        const expired =
          lease.expiresAt !== undefined &&
          hasRealTime(event) &&
          BigInt(Date.parse(lease.expiresAt)) * 1_000_000n <= event.start;
        return {
          ...lease,
          state: lease.event.details?.lease?.action === "revoke" ? "revoked" : expired ? "expired" : "live",
        };
      });
  }

  /** A live lease of the scope, or else the one that lapsed last. */
  covering(effect: Event, scope: string): LeaseStanding | undefined {
    return maxBy(this.at(effect, scope), ({ state, event }) => (state === "live" ? 2 ** 32 : 0) + event.index);
  }
}
