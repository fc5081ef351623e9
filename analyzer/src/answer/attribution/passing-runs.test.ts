import { expect, test } from "vitest";
import { analyze } from "../../analysis.ts";
import { call, chat, say, user } from "../../testing/chat.ts";
import { explain } from "../../testing/spans.ts";
import { spectrumOf } from "../measures/traits.ts";

const note = call("add_note", { order_id: "ORD-1001" }, "ok");
const ship = (speed) => call("create_shipment", { order_id: "ORD-1001", speed }, "ok");
const run = (...calls) => chat([user("Ship ORD-1001."), ...calls, say("Done.")]);
const trial = (records, failed = false) => analyze("other", records, { failed }).trial();

function blame(records, trials) {
  const { attribution, stepOf } = explain(records, { failed: true, spectrum: trials && spectrumOf(trials) });
  return { attribution, step: stepOf(attribution.suspects[0].event), reason: attribution.suspects[0].reasons[0] };
}

test("a value that only failing runs passed outranks an earlier effect", () => {
  const failing = run(note, ship("slow"));
  expect(blame(failing).step).toBe(3);
  expect(blame(failing, [trial(run(note, ship("fast"))), trial(failing, true), trial(run(note), true)])).toMatchObject({
    step: 5,
    reason:
      'The agent gave create_shipment "slow" as speed, as happened in 0 of 1 passing run of this task, and 2 of 3 failing.',
  });
});

test("what every passing run got done, and this one did not, is laid at its end", () => {
  const { step, reason } = blame(run(note), [trial(run(note, ship("fast"))), trial(run(note, ship("slow")))]);
  expect(step).toBe(4);
  expect(reason).toMatch(
    /2 of 2 passing runs of this task got done: create_shipment \(done 0 times here, and at least 1 in each of those\)/,
  );
});

test.each([
  ["no run passed", [trial(run(note), true)]],
  ["a passing run did the same", [trial(run(note, ship("slow"))), trial(run(note, ship("fast")))]],
  ["the other runs share no tool with it", [trial(run(call("book_table", {}, "ok")))]],
])("the answer is unchanged if %s", (_, trials) => {
  expect(blame(run(note, ship("slow")), trials).attribution).toEqual(blame(run(note, ship("slow"))).attribution);
});
