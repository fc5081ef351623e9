import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { onTestFinished } from "vitest";
import { headwater } from "../index.ts";

const flat = (attributes = []) =>
  Object.fromEntries(attributes.map(({ key, value }) => [key, Object.values(value)[0]]));

/** A loopback OTLP endpoint for one test. `statuses` are its first answers, or a function of the body; 0 never answers. */
export async function startReceiver(statuses = []) {
  const received = new Map();
  const requests = [];
  const server = createServer(async (request, response) => {
    const body = await json(request);
    const status = (Array.isArray(statuses) ? statuses.shift() : statuses(JSON.stringify(body))) ?? 200;
    requests.push(request);
    if (status === 0) return;
    for (const { resource, scopeSpans } of status === 200 ? body.resourceSpans : []) {
      for (const span of scopeSpans.flatMap(({ spans }) => spans)) {
        received.set(span.spanId, {
          ...span,
          start: BigInt(span.startTimeUnixNano),
          end: BigInt(span.endTimeUnixNano),
          resource: flat(resource.attributes),
          attributes: flat(span.attributes),
          links: span.links.map((link) => ({ to: link.spanId, ...flat(link.attributes) })),
        });
      }
    }
    response.writeHead(status).end("{}");
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const close = () => {
    server.closeAllConnections();
    server.close();
  };
  onTestFinished(close);
  const all = () => [...received.values()].sort((a, b) => Number(a.start - b.start));
  const spans = () => all().filter(({ attributes }) => !attributes["headwater.announces"]);
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    requests,
    close,
    all,
    spans,
    span: (name) => spans().find((span) => (span.attributes["headwater.name"] ?? span.name) === name),
    announcements: (span) => all().filter(({ attributes }) => attributes["headwater.announces"] === span.spanId),
  };
}

/** An SDK that sends to a receiver of its own. */
export async function startRecording(statuses = []) {
  const receiver = await startReceiver(statuses);
  const hw = headwater({ service: "test-agent", url: receiver.url });
  onTestFinished(() => hw.shutdown());
  return { hw, ...receiver };
}
