import { expect, test } from "vitest";
import { chat, say, user } from "../../testing/chat.ts";
import { explain } from "../../testing/spans.ts";

const reply = say("I will clean up.\n```bash\nrm build/app.log\n```");

test("code that a harness reports on is an action, and the report is its result", () => {
  const run = explain(chat([user("tidy up"), reply, user("Observation: exit code 0"), say("Done.")]));
  expect(run.steps[2]).toMatchObject({
    kind: "tool",
    name: "shell",
    effect: true,
    resultPreview: "Observation: exit code 0",
  });
  expect(run.edgesOf("requested")).toEqual(["2>3"]);
  expect(run.expansion.rounds).toHaveLength(1);
});

test("code that is only shown to a person is no action", () => {
  const run = explain(chat([user("how do I tidy up?"), reply, user("Thanks!"), say("You are welcome.")]));
  expect(run.steps.map((step) => step.kind)).toEqual(["input", "model", "input", "model"]);
});
