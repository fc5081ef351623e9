import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { beforeAll, it } from "vitest";
import { closedUrl, REFUNDS, ROOT } from "../support/process.ts";
import { addSamples, useDesk } from "./desk.ts";
import { follow, typed } from "./follow.ts";
import { blocksFor, FOR_USERS, GUIDES } from "./pages.ts";

const runs = JSON.parse(readFileSync(REFUNDS, "utf8"));
const [passed, failed] = runs.map((run) => JSON.stringify(run));

/** The files that the pages take a reader to have. */
const FILES = {
  "run.json": failed,
  "passed.json": passed,
  "failed.json": failed,
  "runs.json": JSON.stringify(runs),
  "runs.jsonl": `${passed}\n${failed}\n`,
  "traces/run.json": failed,
  "policy.yaml": "authority: [refund]",
};

const MCP_CLIENT = `
  const { command, args } = require("./mcp.json").mcpServers.headwater;
  const input = JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/list" }) + "\\n";
  assert(JSON.parse(child_process.execFileSync(command, args, { input })).result.tools.length > 0);`;

/** What a page leaves unsaid: commands to type before and after its own, and words to type in place of its own. */
const UNSAID: Record<string, { before?: string; after?: string; standIns?: Record<string, string> }> = {
  "docs/access.md": { standIns: { "--host 0.0.0.0": "--auth required" } },
  "docs/api.md": { after: `node -e '${MCP_CLIENT}'` },
  "docs/audit.md": {
    before: `old=${"a1".repeat(32)} new=${"b2".repeat(32)}`,
    standIns: {
      "export HEADWATER_SIGNING_SECRETS=NEW,OLD":
        "HEADWATER_SIGNING_SECRETS=$old headwater serve; export HEADWATER_SIGNING_SECRETS=$new,$old; headwater serve",
    },
  },
  // It changes a run's cause, so it has a run of its own.
  "docs/detection.md": {
    before: "id=$(basename $(node dist/examples/support-agent.js | sed -n 2p))",
    standIns: { RUN: "$id", "https://…": await closedUrl(), "https://headwater.example.com": await closedUrl() },
  },
  // It erases, so it has a run of its own. A hold's number is its place in the log.
  "docs/privacy.md": {
    before: `echo '[{"role": "user", "content": "I am kim@example.com"}]' > kim.json
      id=$(headwater import kim.json --json | cut -d'"' -f4)`,
    standIns: { "refund-7": "$id", "release 57": "release $(headwater holds list | grep -o 'Hold [0-9]*' | cut -c6-)" },
    after: "headwater serve --redaction redaction.yaml",
  },
  "docs/sources.md": { after: "headwater analyze chat.json" },
};

const desk = useDesk();
let RUN: string;
beforeAll(async () => {
  RUN = await addSamples(desk.service.url);
});

const pages = FOR_USERS.filter((page) => page !== "README.md" && !GUIDES.includes(page));

it.each(pages.filter((page) => blocksFor(page, "here").length > 0))("%s", async (page) => {
  const { before = "", after = "", standIns } = UNSAID[page] ?? {};
  const reader = desk.reader(page);
  for (const [name, text] of Object.entries(FILES)) {
    mkdirSync(dirname(join(reader.cwd, name)), { recursive: true });
    writeFileSync(join(reader.cwd, name), text);
  }
  for (const name of ["dist", "examples"]) symlinkSync(join(ROOT, name), join(reader.cwd, name));

  // A page may show a file below the command that reads it.
  const blocks = blocksFor(page, "here").sort((a, b) => Number(!a.marks.file) - Number(!b.marks.file));
  await follow([typed(before), ...blocks, typed(after)], {
    ...reader,
    env: { HOME: reader.cwd },
    standIns: { RUN, FILE: "run.json", ...standIns },
  });
});
