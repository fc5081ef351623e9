// What a history that is resent with each of 100 model calls takes on the disk. Usage: npm run bench -- history [CHARACTERS]
// The baseline is the same runs with each message sent once. Log records compress worst, as each has its own digest,
// salt and MAC.
import { hash, randomBytes } from "node:crypto";
import { range } from "d3";
import { serve } from "../support/client.ts";
import { inNewFolder } from "../support/folder.ts";
import { figure, heading, line, under, whole } from "../support/report.ts";
import { selectOne, withEngine } from "../support/store.ts";
import { prose } from "../support/traffic.ts";

const CALLS = 100;
const RUNS = 4;
/** ClickHouse merges as inserts come. These repeat the first request, and so add nothing of their own. */
const LATER_REQUESTS = 30;
const characters = Number(process.argv[2] ?? 600);

interface Message {
  role: string;
  content: string;
}
type Attributes = Record<string, string>;
/** A model call's attributes, and its log records. */
type Dialect = (input: Message[], output: Message) => { attributes: Attributes; logs?: Message[] };

const asJson = (messages: Message[]): string =>
  JSON.stringify(messages.map(({ role, content }) => ({ role, parts: [{ type: "text", content }] })));
const flattened = (list: string, messages: Message[]): [string, string][] =>
  messages.flatMap((message, at) =>
    Object.entries(message).map(([key, value]): [string, string] => [`llm.${list}.${at}.message.${key}`, value]),
  );

const DIALECTS: Record<string, Dialect> = {
  "JSON in one attribute": (input, output) => ({
    attributes: { "gen_ai.input.messages": asJson(input), "gen_ai.output.messages": asJson([output]) },
  }),
  "Flattened attributes": (input, output) => ({
    attributes: Object.fromEntries([...flattened("input_messages", input), ...flattened("output_messages", [output])]),
  }),
  "A log record for each message": (input, output) => ({ attributes: {}, logs: [...input, output] }),
};

const pairs = (attributes: Attributes): object[] =>
  Object.entries(attributes).map(([key, stringValue]) => ({ key, value: { stringValue } }));

const runs = range(RUNS).map(() => ({
  traceId: randomBytes(16).toString("hex"),
  messages: range(2 * CALLS).map((at) => ({ role: at % 2 ? "assistant" : "user", content: prose(characters) })),
}));

/** One call of every run. */
async function sendCall(url: string, dialect: Dialect, call: number, resends: boolean): Promise<void> {
  const time = 1_800_000_000_000_000_000n + BigInt(call) * 1_000_000_000n;
  const calls = runs.map(({ traceId, messages }) => ({
    ids: { traceId, spanId: hash("md5", traceId + call).slice(0, 16) },
    ...dialect(messages.slice(resends ? 0 : 2 * call, 2 * call + 1), messages[2 * call + 1]),
  }));
  const spans = calls.map(({ ids, attributes }) => ({
    ...ids,
    name: "chat",
    startTimeUnixNano: `${time}`,
    endTimeUnixNano: `${time + 900_000_000n}`,
    attributes: pairs({ "gen_ai.operation.name": "chat", ...attributes }),
  }));
  const logRecords = calls.flatMap(({ ids, logs = [] }) =>
    logs.map(({ role, content }, at) => ({
      ...ids,
      timeUnixNano: `${time + BigInt(at)}`,
      eventName: `gen_ai.${role}.message`,
      body: { kvlistValue: { values: pairs({ content }) } },
    })),
  );
  await post(`${url}/v1/traces`, { resourceSpans: [{ scopeSpans: [{ spans }] }] });
  if (logRecords.length > 0) await post(`${url}/v1/logs`, { resourceLogs: [{ scopeLogs: [{ logRecords }] }] });
}

async function post(url: string, request: object): Promise<void> {
  const headers = { "content-type": "application/json" };
  const reply = await fetch(url, { method: "POST", headers, body: JSON.stringify(request) });
  const text = await reply.text();
  if (!reply.ok || text !== "{}") throw new Error(`A request was answered with ${reply.status}: ${text}`);
}

/** The bytes of the table `records` for each run: after the last call, and after later requests. */
function bytesOf(dialect: Dialect, resends: boolean): Promise<number[]> {
  const sql = "SELECT sum(bytes_on_disk) FROM system.parts WHERE active AND table = 'records'";
  return inNewFolder(async (folder) => {
    const sizes: number[] = [];
    for (const calls of [range(CALLS), range(LATER_REQUESTS).fill(0)]) {
      const { said, stop } = await serve({ HEADWATER_DATA: folder });
      try {
        for (const call of calls) await sendCall(said[0], dialect, call, resends);
      } finally {
        await stop();
      }
      sizes.push(Number(await withEngine(folder, (engine) => selectOne(engine, sql))) / RUNS);
    }
    return sizes;
  });
}

for (const [name, dialect] of Object.entries(DIALECTS)) {
  heading(`${name}: ${RUNS} runs side by side, each with a history that grows to ${whole(0.2 * characters)} KB`);
  const [, once] = await bytesOf(dialect, false);
  const [atFirst, later] = await bytesOf(dialect, true);
  line(`With each message sent once: ${whole(once / 1000)} KB a run`);
  line(`Resent, just after the last call: ${figure(atFirst / once)} times`);
  under(`Resent, after ${LATER_REQUESTS} more requests`, later / once, 2, "times");
}
