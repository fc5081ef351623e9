import { expect, test } from "vitest";
import { startExample } from "./examples.ts";

/** For an example whose model is `scripted_api.py`: a healthy run, and one that refunds an order which nobody named. */
export function testRefunds(serviceOf, { file, venv, edits, variables, toolCalls = 2, gaps = [] }) {
  async function play(more = {}) {
    const agent = await startExample(serviceOf(), file, edits, { ...variables, ...more }, venv);
    await agent.succeeds();
    const counts = { rounds: 1, modelCalls: 3, toolCalls, effects: 1, errors: 0, gaps: gaps.length };
    const usage = { inputTokens: 300, outputTokens: 60 };
    const { report, why } = await agent.runOnceIt({ status: "completed", counts, usage });
    expect(report.gaps.map(({ kind }) => kind)).toEqual(gaps);
    const idOf = (matches) => report.events.find((event) => event.step && matches(event)).id;
    const [lookup, refund] = ["find_order", "refund"].map((tool) => idOf(({ name }) => name === tool));
    return { report, why, lookup, refund, person: idOf(({ role }) => role === "person") };
  }

  test("a healthy run is not flagged, and the refund's arguments are traced", async () => {
    const { report, why, person, lookup, refund } = await play();
    expect(report.findings).toEqual([]);
    expect(why).toMatchObject({
      event: refund,
      trigger: { event: person },
      arguments: [
        { value: "ORD-58461", grounding: "copied", origin: lookup },
        { value: "kim@example.com", grounding: "copied", origin: person },
      ],
    });
  });

  test("a refund of the wrong order is flagged", async () => {
    const { report, refund } = await play({ MISTAKE: "1" });
    expect(report.findings).toMatchObject([
      { message: expect.stringContaining("ORD-58977"), events: expect.arrayContaining([refund]) },
    ]);
  });
}
