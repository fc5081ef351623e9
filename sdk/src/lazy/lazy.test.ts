import { once } from "node:events";
import { Readable } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { describe, expect, test, vi } from "vitest";
import { startRecording } from "../testing/receiver.ts";

const RESULT = "gen_ai.tool.call.result";

function webStream(produce) {
  const pull = async (controller) => {
    await sleep(1);
    const item = produce();
    if (item === undefined) controller.close();
    else controller.enqueue(item);
  };
  return new ReadableStream({ pull }, { highWaterMark: 0 });
}

async function* asyncGenerator(produce) {
  for (let item = produce(); item !== undefined; item = produce()) yield await sleep(1, item);
}

/** Each makes a stream of what `produce` gives, until that gives nothing. */
const SOURCES = {
  generator: function* (produce) {
    for (let item = produce(); item !== undefined; item = produce()) yield item;
  },
  "async generator": asyncGenerator,
  "async iterable": (produce) =>
    new (class {
      #produce = produce;
      [Symbol.asyncIterator]() {
        return asyncGenerator(this.#produce);
      }
    })(),
  "web stream": webStream,
  "promise of a web stream": async (produce) => webStream(produce),
  "Node stream": (produce) => Readable.from(asyncGenerator(produce), { highWaterMark: 0 }),
};

const counting = (last) => {
  let count = 0;
  return () => (count < last ? ++count : undefined);
};

describe.each(Object.entries(SOURCES))("a %s", (_, source) => {
  test("does its work in its own step, and its reader in the reader's, side by side", async () => {
    const { hw, spans, span } = await startRecording();
    const read = async (name) => {
      const produce = hw.tool(`${name} produces`, counting(2));
      const seen = [];
      for await (const item of await hw.tool(name, source)(produce)) hw.tool(`${name} reader`, () => seen.push(item))();
      return seen;
    };
    expect(await hw.run("job", () => Promise.all([read("a"), read("b")]))).toEqual([
      [1, 2],
      [1, 2],
    ]);
    await hw.flush();
    for (const name of ["a", "b"]) {
      const all = (role) => spans().filter(({ attributes }) => attributes["headwater.name"] === `${name} ${role}`);
      expect(all("produces").map((step) => step.parentSpanId)).toEqual(Array(3).fill(span(name).spanId));
      expect(all("reader").map((step) => step.parentSpanId)).toEqual(Array(2).fill(span("job").spanId));
      expect(span(name).end).toBeGreaterThan(all("produces")[2].end);
      expect(span(name).attributes[RESULT]).toBe("[1,2]");
    }
  });

  test("that is cancelled ends its step with what was read", async () => {
    const { hw, span } = await startRecording();
    for await (const item of await hw.tool("count", source)(counting(9))) if (item === 2) break;
    await vi.waitUntil(() => span("count"));
    expect(span("count").attributes[RESULT]).toBe("[1,2]");
    expect(span("count").status.code).toBe(0);
  });

  test("that fails throws its own error, and its step keeps what came before", async () => {
    const { hw, span } = await startRecording();
    const error = new Error("cut off");
    const next = counting(1);
    const produce = () => {
      const item = next();
      if (!item) throw error;
      return item;
    };
    const read = async () => {
      for await (const _ of await hw.tool("count", source)(produce));
    };
    await expect(read()).rejects.toBe(error);
    await hw.flush();
    expect(span("count")).toMatchObject({ status: { code: 2, message: "cut off" }, attributes: { [RESULT]: "[1]" } });
  });

  test("is handed back itself, and looks as it did", async () => {
    const { hw } = await startRecording();
    const stream = await source(counting(1));
    const keys = Object.keys(stream);
    expect(hw.tool("count", () => stream)()).toBe(stream);
    expect(Object.keys(stream)).toEqual(keys);
  });
});

test("a generator takes values, catches errors and returns as it would unwrapped", async () => {
  const { hw, span } = await startRecording();
  function* talk() {
    try {
      yield yield "ready";
    } catch (error) {
      yield `caught ${error}`;
    }
    return "bye";
  }
  const drive = (talking) => [
    talking.next(),
    talking.next("echo"),
    talking.throw("it"),
    talking.next(),
    talking.next(),
  ];
  expect(drive(hw.tool("talk", talk)())).toEqual(drive(talk()));
  await hw.flush();
  expect(span("talk").attributes[RESULT]).toBe('["ready","echo","caught it","bye"]');
});

test.each([
  ["a pipe", (stream) => stream.pipeTo(new WritableStream()), "[1,2]"],
  ["a transform", (stream) => stream.pipeThrough(new TransformStream()).pipeTo(new WritableStream()), "[1,2]"],
  ["a tee, which hides the items", (stream) => stream.tee()[0].pipeTo(new WritableStream()), undefined],
])("a web stream ends its step when it is read by %s", async (_, read, recorded) => {
  const { hw, span } = await startRecording();
  await read(hw.tool("count", webStream)(counting(2)));
  await vi.waitUntil(() => span("count"));
  expect(span("count").attributes[RESULT]).toBe(recorded);
  expect(span("count").attributes["headwater.status"]).toBeUndefined();
});

test("a pipe whose destination fails cancels the source and lets go of it", async () => {
  const { hw } = await startRecording();
  const [error, cancel] = [new Error("full"), vi.fn()];
  const stream = hw.tool("ones", () => new ReadableStream({ pull: (controller) => controller.enqueue(1), cancel }))();
  await expect(stream.pipeTo(new WritableStream({ write: () => Promise.reject(error) }))).rejects.toBe(error);
  expect([cancel.mock.calls, stream.locked]).toEqual([[[error]], false]);
});

test("a byte stream can still be read into the reader's own buffer", async () => {
  const { hw } = await startRecording();
  const stream = hw.tool("bytes", () => new Blob(["abc"]).stream())();
  const { value } = await stream.getReader({ mode: "byob" }).read(new Uint8Array(8));
  expect(Buffer.from(value).toString()).toBe("abc");
});

test("a Node stream stays paused, and gains no listener", async () => {
  const { hw, span } = await startRecording();
  const stream = hw.tool("lines", () => Readable.from(["a", "b"]))();
  expect([stream.readableFlowing, stream.eventNames()]).toEqual([null, []]);
  await once(stream.resume(), "end");
  await hw.flush();
  expect(span("lines").attributes[RESULT]).toBe('["a","b"]');
});

test("a streamed reply keeps its model call, its round and its run open, and is one text", async () => {
  const { hw, span, spans } = await startRecording();
  const chat = hw.model("small", async function* () {
    yield* ["Hel", "lo"];
  });
  const reply = hw.run("job", (run) => run.round("Hi", () => chat("Hi")));
  await hw.flush();
  expect(spans().map(({ name }) => name)).toEqual(["input request"]);
  for await (const _ of reply);
  await hw.flush();
  expect(span("small").attributes["gen_ai.output.messages"]).toContain('"content":"Hello"');
  expect(span("reply").attributes["headwater.output"]).toBe("Hello");
  expect(span("job").attributes["headwater.run.status"]).toBe("completed");
});

test("OpenAI chunks are put together, with their tool calls and usage", async () => {
  const { hw, span } = await startRecording();
  const chunk = (delta) => ({ choices: [{ index: 0, delta }] });
  const chat = hw.model("small", async function* () {
    yield chunk({ role: "assistant", content: "One " });
    yield chunk({
      content: "moment",
      tool_calls: [{ index: 0, id: "c1", function: { name: "find", arguments: '{"id"' } }],
    });
    yield chunk({ tool_calls: [{ index: 0, function: { arguments: ":7}" } }] });
    yield { choices: [], usage: { prompt_tokens: 5, completion_tokens: 3 } };
  });
  for await (const _ of chat("Find 7"));
  await hw.flush();
  const { attributes } = span("small");
  expect(JSON.parse(attributes["gen_ai.output.messages"])[0].parts).toEqual([
    { type: "text", content: "One moment" },
    { type: "tool_call", id: "c1", name: "find", arguments: '{"id":7}' },
  ]);
  expect(attributes["gen_ai.usage.output_tokens"]).toBe(3);
});

test("a long stream is passed on whole, and its record is cut", async () => {
  const { hw, span } = await startRecording();
  const next = counting(5000);
  const items = [...hw.tool("long", SOURCES.generator)(() => next() && "x".repeat(1000))];
  await hw.flush();
  expect(items).toHaveLength(5000);
  expect(span("long").attributes[RESULT].length).toBeLessThan(1.1e6);
  expect(span("long").attributes["headwater.cut"]).toContain(RESULT);
});

test.each(Object.entries(SOURCES))("a %s that the agent drops ends its step as unknown", async (_, source) => {
  setFlagsFromString("--expose-gc");
  const collect = runInNewContext("gc");
  const { hw, span } = await startRecording();
  await (async () => void (await hw.tool("count", source)(counting(2))))();
  await vi.waitUntil(() => collect() ?? span("count"), { timeout: 30_000 });
  expect(span("count").attributes["headwater.status"]).toBe("unknown");
});
