import { setTimeout as sleep } from "node:timers/promises";
import { sendAll } from "../support/client.ts";
import type { Running } from "./contender.ts";
import { interfaceQuery, startPhoenix } from "./phoenix-process.ts";

/** Phoenix acknowledges before it stores. The next wave goes when only so many spans wait, so it is never idle. */
const LOW_WATER = 1000;
const PATIENCE_MS = 120_000;

/** On SQLite, its default. */
export async function phoenix(folder: string): Promise<Running> {
  const { pid, url, stop } = await startPhoenix(folder);
  let sent = 0;

  async function ask(query: string, variables = {}): Promise<string> {
    const headers = { "content-type": "application/json" };
    const reply = await fetch(`${url}/graphql`, {
      method: "POST",
      headers,
      body: JSON.stringify({ query, variables }),
    });
    const text = await reply.text();
    if (!reply.ok || JSON.parse(text).errors) throw new Error(`Phoenix refused a query: ${text.slice(0, 500)}`);
    return text;
  }

  const project = async (fields: string) =>
    JSON.parse(await ask(`{ getProjectByName(name: "default") { ${fields} } }`)).data.getProjectByName;

  async function untilReadable(spans: number): Promise<void> {
    let last = { count: 0, at: performance.now() };
    while (last.count < spans) {
      await sleep(250);
      const { recordCount: count } = await project("recordCount");
      if (count > last.count) last = { count, at: performance.now() };
      if (performance.now() - last.at > PATIENCE_MS) throw new Error(`Phoenix stopped at ${count} of ${sent} spans.`);
    }
  }

  return {
    pid,
    stop,
    async store(waves) {
      for (const wave of waves) {
        await sendAll(url, wave.requests);
        sent += wave.spans;
        await untilReadable(sent - LOW_WATER);
      }
      await untilReadable(sent);
    },
    settle: () => untilReadable(sent).then(() => performance.now()),
    async opener() {
      const { id, spans } = await project("id spans(first: 1) { edges { node { context { traceId } } } }");
      const query = interfaceQuery("TraceDetailsQuery");
      return () => ask(query, { id, traceId: spans.edges[0].node.context.traceId });
    },
  };
}
