import { once } from "node:events";
import { createServer, request } from "node:http";
import { connect } from "node:http2";
import { createServer as createNetServer } from "node:net";
import { DEFAULT_LIMITS } from "@headwater/model";
import { expect, it, onTestFinished, vi } from "vitest";
import { Admission, otlpGrpcReceiver, otlpHttpHandler } from "./index.ts";

const limits = DEFAULT_LIMITS;
const accept = async () => {};
const PART = Buffer.alloc(200_000);

async function portOf(server) {
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close());
  return server.address().port;
}

/** Each sends the start of a large request and no more, and gives the status that it is answered with. */
const STALLERS = {
  async HTTP(admission) {
    const port = await portOf(createServer(otlpHttpHandler({ signal: "traces", limits, admission, accept })));
    const headers = { "content-type": "application/x-protobuf", "content-length": limits.requestBytes };
    const sending = request({ host: "127.0.0.1", port, method: "POST", headers });
    onTestFinished(() => sending.on("error", () => {}).destroy());
    sending.write(PART);
    return (await once(sending, "response"))[0].statusCode;
  },
  async gRPC(admission) {
    const receiver = await otlpGrpcReceiver({ limits, admission, admit: () => accept, onFault: expect.unreachable });
    const session = connect(`http://127.0.0.1:${await portOf(createNetServer(receiver.serve))}`);
    onTestFinished(() => session.destroy());
    const path = "/opentelemetry.proto.collector.trace.v1.TraceService/Export";
    const sending = session.request({ ":method": "POST", ":path": path, "content-type": "application/grpc" });
    const frame = Buffer.alloc(5);
    frame.writeUInt32BE(limits.requestBytes, 1);
    sending.write(Buffer.concat([frame, PART]));
    return Number((await once(sending, "response"))[0]["grpc-status"]);
  },
};

it.each([
  ["HTTP", 503],
  ["gRPC", 14],
])("a sender that stalls over %s holds only what it sent, and not for long", async (protocol, status) => {
  vi.useFakeTimers({ toFake: ["setInterval", "clearInterval"] });
  onTestFinished(() => vi.useRealTimers());
  const refusals = [];
  const admission = new Admission(limits, (reason) => refusals.push(reason));
  const answer = STALLERS[protocol](admission);
  await expect.poll(() => admission.bytes, { timeout: 30_000, interval: 1 }).toBeGreaterThan(PART.length);
  expect(admission.bytes).toBeLessThan(2 * PART.length);

  vi.advanceTimersByTime(20_000);
  expect(await answer).toBe(status);
  await expect.poll(() => admission.bytes, { timeout: 30_000 }).toBe(0);
  expect(refusals).toEqual(["stalled"]);
});
