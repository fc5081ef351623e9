import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { Slice } from "@headwater/model";
import { expect, onTestFinished, test } from "vitest";
import { callApi } from "./client.ts";

async function sliceFrom(reply: object): Promise<Slice> {
  const server = createServer((_req, res) => res.end(JSON.stringify(reply))).listen(0, "127.0.0.1");
  onTestFinished(() => void server.close());
  await once(server, "listening");
  return callApi(`http://127.0.0.1:${(server.address() as AddressInfo).port}`, { path: "slice", reply: Slice });
}

const slice = { query: {}, events: [], edges: [], runSteps: 0, gaps: [] };

test("the fields and values that a later server adds are passed on", async () => {
  const later = {
    ...slice,
    query: { kind: ["new-kind"], newFilter: true },
    gaps: [{ kind: "new-gap", message: "", events: [] }],
    newField: 1,
  };
  expect(await sliceFrom(later)).toEqual(later);
});

test.each([{ runSteps: undefined }, { gaps: [{ message: "", events: [] }] }, { query: { kind: 3 } }])(
  "a reply of another shape is refused: %j",
  async (change) => {
    await expect(sliceFrom({ ...slice, ...change })).rejects.toThrow("is not a Headwater server");
  },
);
