import { cpSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";

export const RELEASES = readdirSync(import.meta.dirname, { withFileTypes: true })
  .filter((entry) => entry.isDirectory())
  .map(({ name }) => {
    const path = (file) => join(import.meta.dirname, name, file);
    return { version: name, path, read: (file) => readFileSync(path(file), "utf8") };
  });

/** `deliver` runs today's SDK on a copy of the release's spool, in `folder`. */
export async function expectSpoolDelivered(spool, folder, client, deliver) {
  cpSync(spool, folder, { recursive: true });
  const spooled = readdirSync(folder)
    .flatMap((name) => readFileSync(join(folder, name), "utf8").trim().split("\n"))
    .flatMap((line) => JSON.parse(line).resourceSpans.flatMap(({ scopeSpans }) => scopeSpans))
    .flatMap(({ spans }) => spans);
  expect(await deliver()).toMatchObject({ stderr: "" });
  expect(readdirSync(folder)).toEqual([]);

  const [{ traceId }] = spooled;
  const { resourceSpans } = await client.json(`/api/v1/runs/${traceId}/export/otlp`);
  const stored = resourceSpans.flatMap(({ scopeSpans }) => scopeSpans).flatMap(({ spans }) => spans);
  expect(stored.map(({ spanId }) => spanId).sort()).toEqual(spooled.map(({ spanId }) => spanId).sort());
  expect(JSON.stringify(stored)).toContain("paid ü 𝄞");
  expect((await client.json(`/api/v1/runs/${traceId}/report`)).effects).toMatchObject([
    { tool: "pay", arguments: [{ value: "INV-20931" }] },
  ]);
}
