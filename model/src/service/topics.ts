/** The names of Headwater's own Kafka topics. */
export function topicsOf({ prefix }: { prefix: string }): Record<"records" | "runs" | "deadLetters" | "keys", string> {
  return {
    records: `${prefix}.records`,
    runs: `${prefix}.runs`,
    deadLetters: `${prefix}.dead-letters`,
    keys: `${prefix}.keys`,
  };
}
