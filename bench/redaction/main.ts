// The CPU that redaction costs: npm run bench -- redaction
// It also scores the rules on held-out forms. The model that wrote the rules wrote those first, so they are no
// independent sample.
import { createSecretKey, randomBytes } from "node:crypto";
import { createRedactor, RedactionRules, type Redactor, readTraceFile } from "@headwater/collector";
import { GEN_AI, type TraceRecord } from "@headwater/model";

import { printAccuracy } from "./accuracy.ts";

const MB = 1_000_000;
const key = createSecretKey(randomBytes(32));
const redactorWith = (rules: object): Redactor => createRedactor(key, { rules: [RedactionRules.parse(rules)] });
const REDACTORS = {
  defaults: redactorWith({}),
  "with email and card": redactorWith({ enable: ["email", "card"] }),
  "with a pattern": redactorWith({ patterns: ["EMP-\\d{6}"] }),
};

printAccuracy(REDACTORS.defaults.text);

const turn = (at: number): object[] => [
  { role: "user", content: `Where is order ORD-${50_000 + at}? It was due on 2025-03-04, and I have heard nothing.` },
  { role: "assistant", content: "Let me look that up. I will check the carrier's page and the warehouse's log too." },
  { role: "tool", content: JSON.stringify({ order_id: `ORD-${50_000 + at}`, url: "https://shop.example/orders" }) },
];
const history = (turns: number, ...more: object[]): string =>
  JSON.stringify([...Array.from({ length: turns }, (_, at) => turn(at)).flat(), ...more]);
const SECRET = { role: "tool", content: JSON.stringify({ password: randomBytes(8).toString("hex") }) };

const bytes = Buffer.from(JSON.stringify({ messages: turn(0).slice(0, 2), model: "small" }));
const call = readTraceFile({ name: "chat.json", bytes }).batches[0].records.at(-1) as TraceRecord;
const span = (messages: string): TraceRecord =>
  JSON.parse(JSON.stringify({ ...call, attributes: { ...call.attributes, [GEN_AI.inputMessages]: messages } }));
const SPANS = {
  "small span": span(history(1).slice(0, 200)),
  "small span with a secret": span(history(0, SECRET, turn(0)[0])),
  "long history": span(history(300)),
  "long history with a secret": span(history(300, SECRET)),
};

function microseconds(work: () => void, times: number): number {
  const rounds = Array.from({ length: 5 }, () => {
    const before = process.cpuUsage();
    for (let done = 0; done < times; done++) work();
    const { user, system } = process.cpuUsage(before);
    return (user + system) / times;
  });
  return rounds.sort((a, b) => a - b)[2];
}

for (const [rules, redactor] of Object.entries(REDACTORS)) {
  for (const [name, record] of Object.entries(SPANS)) {
    const size = JSON.stringify(record).length;
    const each = microseconds(() => redactor.record(record), Math.ceil((3 * MB) / size));
    console.log(`${rules}, ${name} (${size} bytes): ${each.toFixed(1)} µs, ${((each / size) * 1000).toFixed(1)} ms/MB`);
  }
}

const REPEATED = [
  ...[
    "a",
    "1",
    "1111 ",
    "\\",
    '"',
    "[",
    '["',
    '{"a":',
    " ",
    "-",
    "sk-",
    "-sk-a",
    "eyJ-",
    "eyJabcdefgh.",
    "a@",
    "@a.",
    "%40",
  ],
  ...[
    "://a:",
    "://a:b@",
    "://",
    "Bearer ",
    "Basic ",
    "password",
    "password=",
    'password="',
    "password=\\\"'",
    "token=a,",
    "key:",
    "-key ",
  ],
  ...[
    "password is ",
    "cookie: a",
    "password=a(",
    "-----BEGIN PRIVATE KEY-----",
    "-----END PRIVATE KEY-----",
    '"thinking"',
  ],
  ...[
    "mysql -p ",
    "curl -u ",
    "echo a | sudo ",
    "kind: Secret\ndata:\n a: ",
    "insert into a (b) values (",
    "<password>",
  ],
  ...[
    "<input password ",
    "cookies={'a':",
    "\n<think>",
    "key is ",
    "password: a b\n",
    "name: key\n value: ",
    "a:b@tcp(",
  ],
  ...[
    "a,password\n",
    "|key",
    "密码：a",
    "password for a: ",
    "set password to ",
    "('key','",
    "config set key ",
    '["key","a"],',
  ],
];
const slowest = REPEATED.map((piece) => {
  const [small, large] = [MB / 10, MB].map((size) => {
    const text = `${piece.repeat(size / piece.length)} password=`;
    const before = process.cpuUsage();
    REDACTORS["with email and card"].text(text);
    const { user, system } = process.cpuUsage(before);
    return Math.round((user + system) / 1000);
  });
  return { piece, small, large };
}).sort((a, b) => b.large - a.large);
for (const { piece, small, large } of slowest.slice(0, 6))
  console.log(`${JSON.stringify(piece)} repeated: ${small} ms for 0.1 MB, ${large} ms for 1 MB`);
