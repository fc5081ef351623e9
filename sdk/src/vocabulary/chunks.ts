import { joined } from "./values.ts";

interface Delta {
  content?: string | null;
  tool_calls?: { index: number; id?: string; function?: { name?: string; arguments?: string } }[];
}

/** A model's reply that came as a stream. */
export class Chunks {
  readonly items: unknown[];

  constructor(items: unknown[]) {
    this.items = items;
  }

  /** Text and OpenAI chat chunks are put together. Any other shape is kept whole, as one message. */
  get reply(): unknown {
    const choices = this.items.flatMap((item) => Object(item).choices ?? []).filter(({ index }) => !index);
    if (!choices.some(({ delta }) => delta)) {
      const whole = joined(this.items);
      return typeof whole === "string" ? whole : { chunks: whole };
    }
    const message = assemble(choices.flatMap(({ delta }) => delta ?? []));
    return { message, finish_reason: choices.at(-1).finish_reason };
  }

  /** The last chunk that tells of usage. */
  get billed(): unknown {
    return this.items.findLast((item) => Object(item).usage);
  }
}

function assemble(deltas: Delta[]): object {
  const calls = new Map<number, { id?: string; name?: string; arguments: string }>();
  for (const { index, id, function: piece } of deltas.flatMap((delta) => delta.tool_calls ?? [])) {
    const call = calls.get(index) ?? { id, name: piece?.name, arguments: "" };
    call.arguments += piece?.arguments ?? "";
    calls.set(index, call);
  }
  return { content: deltas.map(({ content }) => content ?? "").join("") || null, tool_calls: [...calls.values()] };
}
