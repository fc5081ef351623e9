// The client's own time limits start only when a request reaches the front of its queue, and a connection on which one
// has run out is left unable to read replies. So we keep the time ourselves, and a client that overruns is thrown away.
import type { Base, BaseOptions } from "@platformatic/kafka";

type Client = Pick<Base<BaseOptions>, "connections">;

export class NoAnswerError extends Error {}

export async function answerWithin<Result>(ms: number, asking: Promise<Result>): Promise<Result> {
  let timer: NodeJS.Timeout | undefined;
  const late = new Promise<never>((_, reject) => {
    timer = setTimeout(() => reject(new NoAnswerError(`The broker did not answer within ${ms / 1000} s.`)), ms);
  });
  return Promise.race([asking, late]).finally(() => clearTimeout(timer));
}

/** Gives a function that drops the client's connections at once, and so fails all that waits on them. */
export function severable({ connections }: Client): () => void {
  const open = new Set<{ socket?: { destroy(): void } }>();
  connections.on("connecting", ({ connection }) => {
    open.add(connection);
    // One that breaks during SASL reports it twice, and the library listens only once.
    connection.on("error", () => open.delete(connection)).on("close", () => open.delete(connection));
  });
  return () => {
    connections.close().catch(() => {});
    for (const { socket } of open) socket?.destroy();
  };
}
