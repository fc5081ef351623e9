import { once } from "node:events";
import { createServer } from "node:net";
import { status } from "@grpc/grpc-js";
import { DEFAULT_LIMITS } from "@headwater/model";
import { OTLPTraceExporter } from "@opentelemetry/exporter-trace-otlp-grpc";
import { BasicTracerProvider } from "@opentelemetry/sdk-trace-base";
import { expect, it, onTestFinished } from "vitest";
import { Admission } from "../admission.ts";
import { otlpGrpcReceiver } from "./otlp-grpc.ts";

it("answers UNAVAILABLE when the store fails, without the store's words", async () => {
  const receiver = await otlpGrpcReceiver({
    limits: DEFAULT_LIMITS,
    admission: new Admission(DEFAULT_LIMITS),
    admit: () => () => Promise.reject(new Error("disk full")),
    onFault: (error) => expect.unreachable(String(error)),
  });
  const server = createServer(receiver.serve).listen(0, "127.0.0.1");
  await once(server, "listening");
  const exporter = new OTLPTraceExporter({ url: `http://127.0.0.1:${server.address().port}` });
  onTestFinished(async () => {
    await exporter.shutdown();
    receiver.drain();
    server.close();
  });

  const span = new BasicTracerProvider().getTracer("t").startSpan("step");
  span.end();
  const { error } = await new Promise((resolve) => exporter.export([span], resolve));
  expect(error).toMatchObject({ code: status.UNAVAILABLE, details: expect.stringMatching(/send them again$/) });
});
