import { context } from "@opentelemetry/api";
import { guard } from "../guard.ts";
import type { Follower } from "./follower.ts";

/** Once the agent has let go of a stream, nobody will read it to its end. */
const dropped = new FinalizationRegistry<Set<Follower>>((followers) => {
  for (const follower of followers) follower.giveUp();
});

/** The steps that returned one stream, innermost first. The stream's taps keep it alive. */
export class Audience {
  private readonly followers = new Set<Follower>();

  constructor() {
    dropped.register(this, this.followers);
  }

  add(follower: Follower): void {
    for (const earlier of this.followers) if (!earlier.open) this.followers.delete(earlier);
    this.followers.add(follower);
  }

  /** Runs the stream's own code in the step that made it. */
  within<T>(work: () => T): T {
    const [innermost] = this.followers;
    return innermost ? context.with(innermost.inside, work) : work();
  }

  tell(news: (follower: Follower) => void): void {
    for (const follower of this.followers) {
      guard("a stream", () => news(follower));
      if (!follower.open) this.followers.delete(follower);
    }
  }
}
