import { expect, it } from "vitest";
import { useDesk } from "../docs/desk.ts";
import { follow } from "../docs/follow.ts";
import { blocksFor, PYTHON_SUITE } from "../docs/pages.ts";
import { ROOT } from "../support/process.ts";
import { runPython } from "./agents.ts";

const desk = useDesk();

const [install, first, ...rest] = blocksFor("docs/sdks.md", PYTHON_SUITE);

it("the SDK installs as the pages say, and the guide's agent is explained as shown", { timeout: 180_000 }, () =>
  follow([...blocksFor("docs/guides/instrument-an-agent.md", PYTHON_SUITE), install], {
    ...desk.reader("guide"),
    standIns: { "/path/to/clone": ROOT },
  }),
);

/** What the page takes a reader's program to have already. */
const CONTEXT = `
from opentelemetry.sdk.trace import TracerProvider
deploy = hw.tool("deploy")(lambda version: {"version": version})
provider = TracerProvider()
`;

it("the blocks of the SDK's page run one after another, with no warning", async () => {
  const code = [first.text, CONTEXT, ...rest.map(({ text }) => text)].join("\n");
  const ended = await runPython({ HEADWATER_URL: desk.service.url }, code);
  expect(ended).toMatchObject({ status: 0, stderr: "" });
  const { runs } = await desk.service.json("/api/v1/runs?service=support-agent");
  expect(runs.map(({ name }) => name)).toEqual(expect.arrayContaining(["ticket 4812", "release"]));
});
