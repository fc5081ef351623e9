import { Why } from "@headwater/model";
import { expect, test } from "vitest";
import { call, chat, say, user } from "../../testing/chat.ts";
import { declared, explain, tool } from "../../testing/spans.ts";
import { effect, iso, word } from "../../testing/words.ts";

const deploy = (key, options) =>
  tool("deploy_preview", { app: "shop" }, "ok", options, { "headwater.effect.idempotency_key": key });

test("a deploy that timed out and was retried under a new key", () => {
  const run = explain(declared([deploy("k1", { error: "timed out" }), deploy("k2")]));
  const why = Why.parse(run.why());
  expect(run.stepOf(why.trigger.event)).toBe(1);
  expect(why.priorAttempts.events.map(run.stepOf)).toEqual([1]);
  expect(why.idempotency).toMatchObject({ key: "k2", execution: "possible-duplicate" });
  expect(run.findings.map(({ rule }) => rule)).toEqual(["duplicate-effect"]);
});

test("a retry under the same key, or after a refusal, is no duplicate", () => {
  const sameKey = explain(declared([deploy("k1", { error: "timed out" }), deploy("k1")]));
  const refused = explain(declared([deploy("k1", { error: "quota exceeded" }), deploy("k2")]));
  expect([sameKey, refused].map((run) => run.why().idempotency.execution)).toEqual(["deduplicated", "first"]);
  expect([...sameKey.findings, ...refused.findings]).toEqual([]);
});

test("in a plain chat, the person's last message is the only evidence of authority", () => {
  const run = explain(
    chat([user("cancel ORD-1234"), say("Sure?"), user("yes, do it"), call("cancel", { id: "ORD-1234" }, "ok")]),
  );
  const { authorization, events } = run.why();
  expect(authorization).toMatchObject({ intent: null, lease: null, approval: null });
  expect(authorization.statements.at(-1).text).toContain("yes, do it");
  expect(events.map((event) => event.step)).toEqual([1, 2, 3, 4, 5]);
});

test("an observation has an age, and shows what overwrote it", () => {
  const run = explain(
    declared([
      tool("get_account", { id: "ACC-100" }, { balance: 512.4 }),
      tool("charge", { id: "ACC-100" }, "ok"),
      tool("withdraw", { id: "ACC-100", amount: 512.4 }, "ok"),
    ]),
  );
  const [observation] = run.why().worldState.observations;
  expect([run.stepOf(observation.event), observation.ageMs, run.stepOf(observation.overwrittenBy)]).toEqual([
    1, 1500, 2,
  ]);
});

test("an unknown event is refused with what there is", () => {
  expect(() => explain(declared([deploy("k")])).why("refund")).toThrow(/"refund".*1 step.*deploy_preview/);
});

test("a prohibition leads the summary, and is a finding", () => {
  const paying = (words) => explain(chat([user(words), call("pay_invoice", {}, "ok")]));
  expect(paying("Ok wait, do not pay it.").why().summary).toContain("seems to have forbidden it");
  expect(paying("Ok wait, do not pay it.").findings).toMatchObject([{ rule: "gate-bypassed" }]);
  expect(paying("Pay the first, but do not pay the second.").findings).toEqual([]);
});

test("the summary does not vouch for a small number", () => {
  const run = explain(
    chat([user("for MRN-44821"), call("create_prescription", { mrn: "MRN-44821", dose_mg: 10 }, "ok")]),
  );
  expect(run.why().summary).toContain('"dose_mg" = 10 cannot be traced');
});

test("a repeat that the person asked for is no finding", () => {
  const charge = call("charge", { amount: 2 }, "ok");
  const severities = (words) =>
    explain(chat([user("top up"), charge, say("Done"), user(words), charge])).findings.map(({ severity }) => severity);
  expect([severities("Once more please"), severities("Thanks")]).toEqual([[], ["medium"]]);
});

const news = (name) => word("world", {}, {}, { "headwater.name": name });
const answer = (decision) => word("approval", { decision, scopes: ["ship"] });
const waitFor = (fields) => word("wait", fields, {}, { "headwater.name": "build done", "headwater.status": "waiting" });
const triggerAfter = (...steps) => {
  const run = explain(declared([...steps, effect("ship")]));
  return run.stepOf(run.why().trigger.event);
};

test("what the agent waited for sets off its work, and not other news that it found on waking", () => {
  const human = [waitFor({ for: "human" }), word("resume")];
  expect(triggerAfter(...human, news("config changed"), answer("approved"))).toBe(4);
  expect(triggerAfter(...human, answer("approved"), news("config changed"))).toBe(3);
  expect(triggerAfter(waitFor({ for: "event" }), news("build done"), word("resume"), news("config changed"))).toBe(2);
  expect(triggerAfter(waitFor({ for: "time", until: iso(2000) }), word("resume"), news("config changed"))).toBe(2);
});

test("news sets off the work if nothing that was awaited came", () => {
  expect(triggerAfter(waitFor({ for: "human" }), word("resume"), news("alarm"), answer("timeout"))).toBe(3);
  expect(triggerAfter(waitFor({ for: "time", until: iso(3_600_000) }), word("resume"), news("alarm"))).toBe(3);
  // This approval only permits what the alarm set off.
  expect(triggerAfter(news("alarm"), answer("approved"))).toBe(1);
});
