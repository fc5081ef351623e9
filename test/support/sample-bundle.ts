// A small bundle with one of everything, made with no server: a rotation, a late seal, an expiry and both erasures.
import { ANALYZER_VERSION, bundleReport } from "../../analyzer/src/index.ts";
import { recordHash, recordsOf, rootOf, sha256, signerOf, signStatement, writeBundle } from "../../audit/src/index.ts";
import { splitRecord } from "../../model/src/index.ts";
import { span } from "../../store/src/testing/samples.ts";

export const [FIRST, SECOND, STRANGER] = [1, 2, 3].map((fill) => signerOf(Buffer.alloc(32, fill)));
export const FIRST_KEY = FIRST.publicKey;

const [project, time] = ["default", "2026-01-02T03:04:05.000Z"];
const [A, B] = ["a".repeat(32), "b".repeat(32)];

const entry = (signer, sequence, fields) =>
  signStatement(signer, { project, time, sequence, previous: null, ...fields });

export const keyEntry = (signer, sequence, next, previous = null) =>
  entry(signer, sequence, { type: "headwater.key/1", next: next.publicKey, generation: 0, previous });

export function seal(signer, sequence, trace, part, records) {
  const root = rootOf(records.map(({ span, hash }) => ({ traceId: trace, spanId: span, hash })));
  return {
    ...entry(signer, sequence, { type: "headwater.seal/1", trace, part, records: records.length, root }),
    records,
  };
}

function toolRecord(step, tool, input, output, erased = 0) {
  const attributes = {
    "gen_ai.operation.name": "execute_tool",
    "gen_ai.tool.name": tool,
    "gen_ai.tool.call.arguments": JSON.stringify(input),
    "gen_ai.tool.call.result": JSON.stringify(output),
  };
  const [start, end] = [0, 5].map((tenths) => `170000000${step}${tenths}00000000`);
  const { structure, content } = splitRecord(span({ name: tool, start, end, attributes }));
  const whole = { erased: 0, witness: `${step}`.repeat(32), structure, content };
  const hash = recordHash(whole);
  const left = [
    whole,
    { erased, witness: sha256(`${whole.witness}\n${content}`), structure, content: "" },
    { erased, witness: hash, structure: "", content: "" },
  ];
  return { span: `${step}`.repeat(16), hash, ...left[erased] };
}

function sampleContents() {
  const order = { order: "ORD-55213", amount: 412.5 };
  const traces = [
    {
      id: A,
      entries: [
        seal(FIRST, 1, A, 1, [toolRecord(1, "find_order", {}, order), toolRecord(2, "get_policy", {}, {}, 1)]),
        seal(SECOND, 6, A, 2, [toolRecord(3, "refund_order", order, "done")]),
      ],
    },
    {
      id: B,
      entries: [
        { ...seal(FIRST, 2, B, 1, [toolRecord(4, "old", {}, {})]), records: [] },
        { ...entry(FIRST, 3, { type: "headwater.expiry/1", trace: B }), records: [] },
        seal(SECOND, 7, B, 2, [toolRecord(5, "find_customer", {}, {}, 2)]),
      ],
    },
  ];
  const policies = ['{"effects":{"refund_order":"irreversible"}}'];
  const { report, inputs } = bundleReport(
    "refund",
    recordsOf(traces),
    { maxEvents: 99, silenceMs: 1e6, policies },
    null,
  );
  const handover = keyEntry(FIRST, 4, SECOND);
  return {
    about: { project, run: "refund", event: null, time },
    analysis: { version: ANALYZER_VERSION, inputs },
    report,
    keys: [keyEntry(FIRST, 0, FIRST), handover, keyEntry(SECOND, 5, SECOND, sha256(handover.statement))],
    traces,
  };
}

/** As a signer who lies would write it. */
export function resigned(change, { signer = SECOND, form = "json" } = {}) {
  const contents = sampleContents();
  change(contents);
  return writeBundle(contents, signer, form);
}

export const SAMPLE = resigned(() => {});
