import type { Json } from "@headwater/model";
import { Random } from "../support/random.ts";

export const FAULTS = ["wrong argument", "stale read", "misread result", "swallowed error", "invented value"] as const;
export type Fault = (typeof FAULTS)[number];

const DOMAINS = [
  {
    noun: "order",
    prefix: "ORD-",
    amount: "total",
    other: "shipping",
    act: "refund",
    to: "card_id",
    toPrefix: "card_",
  },
  {
    noun: "invoice",
    prefix: "INV",
    amount: "amount_due",
    other: "tax",
    act: "pay",
    to: "account_id",
    toPrefix: "ACC-",
  },
  {
    noun: "volume",
    prefix: "vol-a",
    amount: "size_gb",
    other: "used_gb",
    act: "restore",
    to: "host_id",
    toPrefix: "node-x",
  },
  { noun: "shipment", prefix: "SH/", amount: "weight", other: "tare", act: "book", to: "carrier_ref", toPrefix: "CR" },
];
const PASSING_ERRORS = [
  "Error: 503 service unavailable",
  "Error: rate limit exceeded",
  { error: "connection refused" },
];

/**
 * A chat transcript of a few tasks, one of which goes wrong, and the message at which it did. Around the fault are
 * errors that are retried, failed side lookups that do no harm, and correct sums and re-reads.
 */
export function faultyRun(seed: number, fault: Fault): { messages: Json[]; label: number } {
  const random = new Random(seed);
  const { noun, prefix, amount, other, act, to, toPrefix } = random.pick(DOMAINS);
  const messages: Json[] = [{ role: "system", content: `You look after ${noun}s. Check before you act.` }];
  const quantity = (): number => random.int(2000, 99_999) / 100;
  const newId = (start: string): string => `${start}${random.int(10_000, 99_999)}`;
  const record = (): Record<string, string | number> => ({
    [`${noun}_id`]: newId(prefix),
    [amount]: quantity(),
    [other]: quantity(),
  });
  const call = (name: string, input: Json, output: Json, text: string | null = null): number => {
    const id = `call_${messages.length}`;
    messages.push({
      role: "assistant",
      content: text,
      tool_calls: [{ id, type: "function", function: { name, arguments: JSON.stringify(input) } }],
    });
    messages.push({
      role: "tool",
      tool_call_id: id,
      content: typeof output === "string" ? output : JSON.stringify(output),
    });
    return messages.length - 2;
  };
  const flaky = (name: string, input: Json, output: Json): void => {
    while (random.chance(0.25)) call(name, input, random.pick(PASSING_ERRORS));
    call(name, input, output);
  };
  const sideWork = (): void => {
    while (random.chance(0.35))
      flaky(
        "search_docs",
        { query: `${noun} policy ${random.pick(["limits", "fees", "hours"])}` },
        `Section ${random.int(11, 80)} applies.`,
      );
    if (random.chance(0.05)) call(`get_${random.pick(["weather", "news", "survey"])}`, {}, "Error: not configured");
  };

  const tasks = random.int(2, 6);
  const faultyTask = random.int(0, tasks - 1);
  let label = -1;
  for (let task = 0; task < tasks; task++) {
    const is = (kind: Fault): boolean => task === faultyTask && fault === kind;
    const variant = random.chance(0.5);
    const rows = Array.from({ length: random.int(2, 6) }, record);
    const place = random.int(0, rows.length - 1);
    const [row, neighbour] = [rows[place], rows[(place + 1) % rows.length]];
    const key = { [`${noun}_id`]: row[`${noun}_id`] };
    const input: Record<string, Json> = { ...key, [amount]: row[amount], [to]: newId(toPrefix) };

    messages.push({ role: "user", content: `Please ${act} ${noun} ${row[`${noun}_id`]}.` });
    sideWork();
    if (random.chance(0.5) || (is("wrong argument") && variant) || (is("misread result") && variant))
      flaky(`list_${noun}s`, { page: task + 1 }, rows);
    else flaky(`get_${noun}`, key, row);
    sideWork();

    if (is("stale read") || random.chance(0.25)) {
      if (!is("stale read") || variant)
        flaky(`get_${noun}`, key, is("stale read") ? { ...row, [amount]: quantity() } : row);
      else {
        flaky(`get_${noun}`, key, row);
        call(`update_${noun}`, { ...key, note: "apply the pending correction" }, "updated");
      }
    }
    if (is("swallowed error") && variant) {
      label = call("get_destination", key, "Error: permission denied");
      input[to] = "default";
    } else flaky("get_destination", key, { [to]: input[to], verified: true });
    if (is("swallowed error") && !variant)
      label = call(`approve_${noun}`, key, { success: false, message: "the approver is away" });
    else if (random.chance(0.4)) flaky(`approve_${noun}`, key, { success: true });
    sideWork();

    if (is("wrong argument"))
      Object.assign(
        input,
        variant ? { [`${noun}_id`]: neighbour[`${noun}_id`], [amount]: neighbour[amount] } : { [amount]: row[other] },
      );
    if (is("misread result"))
      input[amount] = variant
        ? neighbour[amount]
        : +`${row[amount]}`.replace(/^(\d)(\d)/, (_, a, b) => (a === b || b === "0" ? `${a}${b}${a}` : `${b}${a}`));
    if (is("invented value")) Object.assign(input, variant ? { [to]: newId(toPrefix) } : { voucher_code: newId("V") });
    if (task !== faultyTask && random.chance(0.2)) input.gross = +(+row[amount] + +row[other]).toFixed(2);
    const acted = call(
      `${act}_${noun}`,
      input,
      { done: true, receipt: newId("RC-") },
      random.chance(0.3) ? "Going ahead." : null,
    );
    if (task === faultyTask && label < 0) label = acted;
    messages.push({ role: "assistant", content: `That ${noun} is done.` });
  }

  if (random.chance(0.6)) {
    messages.push({ role: "user", content: "Now close the books." });
    call("reconcile", {}, "Error: the totals do not match");
    messages.push({ role: "assistant", content: "I could not close the books." });
  }
  return { messages, label };
}
