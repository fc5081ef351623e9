/** A token bucket for each id, which holds a second's worth. The function says whether a request may go ahead. */
export function rateLimit(perSecond: number): (id: string) => boolean {
  const buckets = new Map<string, { tokens: number; atMs: number }>();
  return (id) => {
    const nowMs = performance.now();
    const { tokens, atMs } = buckets.get(id) ?? { tokens: perSecond, atMs: nowMs };
    const held = Math.min(perSecond, tokens + ((nowMs - atMs) / 1000) * perSecond);
    buckets.set(id, { tokens: held >= 1 ? held - 1 : held, atMs: nowMs });
    return held >= 1;
  };
}
