/** A colour's meaning. It always comes with words. */
export type Tone = "plain" | "good" | "bad" | "warn" | "info" | "effect";
