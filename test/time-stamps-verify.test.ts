import { readFileSync, writeFileSync } from "node:fs";
import { afterAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { recordHash, signStatement } from "../audit/src/index.ts";
import { checkToken, StampError } from "../audit/src/stamps/index.ts";
import { verifyBundle } from "../cli/src/audit/verify-bundle.ts";
import { readCertificates } from "../cli/src/files/certificate-file.ts";
import { auditVerifyStory } from "../cli/src/stories/audit-verify.ts";
import { scratchFolder } from "./support/process.ts";
import { FIRST, resigned, SAMPLE, SECOND, STRANGER, seal } from "./support/sample-bundle.ts";
import { ISSUES, inventTrace, STAMPS, stampedSample, testAuthority } from "./support/time-stamps.ts";

const folder = scratchFolder();
afterAll(() => folder.remove());
const authority = testAuthority(folder.path);
const { issue, pins, file } = authority;
const [TEXT, ROOT] = ["a checkpoint", pins("root")];
const TOKEN = authority.token(TEXT);

describe("a token", () => {
  test.each(["root", "issuer", "signer"])("passes with the %s pinned, long after they have all expired", (name) => {
    vi.setSystemTime(new Date("2099-01-01"));
    onTestFinished(() => vi.useRealTimers());
    expect(checkToken(TOKEN, TEXT, pins(name))).toMatchObject({ authority: "CN=signer" });
  });

  test("gives the time that OpenSSL reads in it, plus the authority's stated error", () => {
    const token = authority.token(TEXT, { accuracy: "secs:60,millisecs:500" });
    const [, stated] = /Time stamp: (.*)/.exec(authority.openssl("ts -reply -in reply -text"));
    expect(Date.parse(checkToken(token, TEXT, ROOT).time)).toBe(Date.parse(stated) + 60_500);
  });

  test("may be signed with RSA and other hashes, and name its certificate in the older way", () => {
    const signer = issue("rsa", "issuer", STAMPS, { key: "rsa:2048" });
    for (const settings of [{ ess_cert_id_alg: "sha1" }, { ess_cert_id_alg: "sha512", signer_digest: "sha384" }])
      expect(checkToken(authority.token(TEXT, { signer, ...settings }), TEXT, ROOT).authority).toBe("CN=rsa");
  });

  const under = (chain) => ({ signer: issue(`under-${chain}`, chain, STAMPS), chain });
  const UNVOUCHED = "no pinned certificate vouched";
  test.each([
    ["an expired certificate", () => ({ signer: issue("old", "issuer", STAMPS, { days: -1 }) }), "not valid at the"],
    ["an expired issuer", () => under(issue("lapsed", "root", ISSUES, { days: -1 })), UNVOUCHED],
    ["an issuer that is no CA", () => under(issue("leaf", "root", "basicConstraints=CA:false")), UNVOUCHED],
    ["an issuer for web sites", () => under(issue("web", "root", `${ISSUES}\nextendedKeyUsage=serverAuth`)), UNVOUCHED],
    ["a root of its own", () => under(issue("stranger", "stranger", ISSUES)), UNVOUCHED],
    ["a true chain that is not its signer's", () => ({ signer: issue("self", "self", STAMPS) }), UNVOUCHED],
    ["SHA-1", () => ({ signer_digest: "sha1" }), "not SHA-256"],
  ])("fails with %s", (_, settings, cause) => {
    expect(() => checkToken(authority.token(TEXT, settings()), TEXT, ROOT)).toThrow(cause);
  });

  test("fails under a root that has only the name of the pinned one, or that allows no issuer", () => {
    expect(() => checkToken(testAuthority(folder.path).token(TEXT), TEXT, ROOT)).toThrow(UNVOUCHED);
    const short = issue("short", "short", "basicConstraints=critical,CA:true,pathlen:0");
    const token = authority.token(TEXT, under(issue("deep", short, ISSUES)));
    expect(() => checkToken(token, TEXT, pins(short))).toThrow(UNVOUCHED);
  });

  test.each(["serverAuth", "timeStamping", "critical,timeStamping,serverAuth"])("fails with the usage %s", (usage) => {
    // `openssl ts` would not sign with such a certificate.
    writeFileSync(file("token"), Buffer.from(TOKEN, "base64"));
    authority.openssl("cms -verify -noverify -inform DER -in token -out info");
    issue("other", "root", `extendedKeyUsage=${usage}`);
    const how = "-cades -binary -nodetach -outform DER -econtent_type 1.2.840.113549.1.9.16.1.4";
    const token = authority.openssl(`cms -sign ${how} -in info -signer other.pem -inkey other.key`);
    expect(() => checkToken(token.toString("base64"), TEXT, ROOT)).toThrow("not for time stamping");
  });

  test("with any byte changed, fails with a cause or says the same", () => {
    const [bytes, sound] = [Buffer.from(TOKEN, "base64"), checkToken(TOKEN, TEXT, ROOT)];
    let failures = 0;
    for (let at = 0; at < bytes.length; at += 11) {
      const changed = Buffer.from(bytes).fill(bytes[at] ^ 1, at, at + 1);
      try {
        expect(checkToken(changed.toString("base64"), TEXT, ROOT)).toEqual(sound);
      } catch (error) {
        if (!(error instanceof StampError)) throw error;
        failures++;
      }
    }
    expect(failures).toBeGreaterThan((0.8 * bytes.length) / 11);
  });
});

describe("a bundle", () => {
  const STAMPED = stampedSample(authority);
  const verify = (text, demands = {}) => verifyBundle(text, "It", [], { certificates: ROOT, ...demands });
  const told = (result) =>
    auditVerifyStory(result)
      .flat()
      .map(({ text }) => text)
      .join("\n");
  const [A, B] = ["a".repeat(32), "b".repeat(32)];
  const [first, second] = JSON.parse(STAMPED).stamps.map(({ time }) => time);

  test("says by when which records existed, how long they waited, and which have no stamp", () => {
    const result = verify(STAMPED);
    expect(result.times).toMatchObject({
      stamps: [
        { existedBy: first, records: 2, seals: [{ trace: A, part: 1 }], ended: { last: "2023-11-14T22:13:22.500Z" } },
        { existedBy: second, records: 1, seals: [{ trace: A, part: 2 }] },
      ],
      unstamped: { records: 1, seals: [{ trace: B, part: 2 }] },
    });
    expect(told(result)).toMatch(/2 records, under seal 1 of trace a+, existed by .*\nThat is [\d.]+ d after the last/);
    expect(told(result)).toMatch(/NOT stamped.*1 record, under seal 2 of trace b/);
    const page = stampedSample(authority, undefined, "html");
    expect(verify(page).times).toEqual(result.times);
    expect(page).toMatch(new RegExp(`<h2>Time stamps.*${first}.*Not yet stamped`, "s"));
  });

  test("claims no time with no pinned certificate, or with no stamp", () => {
    const unpinned = verify(STAMPED, { certificates: [] });
    expect(told(unpinned)).toContain("no time is claimed");
    expect(JSON.stringify(unpinned)).not.toContain(first);
    expect(told(verify(SAMPLE))).toContain("not yet time-stamped");
  });

  test("held to a time, fails for each record that was stamped later or never", () => {
    const problems = (text, existedBy) => verify(text, { existedBy }).problems.map(({ message }) => message);
    expect(problems(STAMPED, second)).toEqual([expect.stringMatching(/1 record existed.*no time stamp/)]);
    expect(problems(STAMPED, "2026-01-01T00:00:00.000Z")).toHaveLength(3);
    expect(problems(SAMPLE, second)).toEqual([expect.stringContaining("4 records")]);
  });

  const recheckpointed = (signer, fields) => (stamps) => {
    stamps[0].checkpoint = signStatement(signer, { ...JSON.parse(stamps[0].checkpoint.statement), ...fields });
  };
  function backdated([stamp]) {
    const bytes = Buffer.from(stamp.token, "base64");
    bytes.write("2001", bytes.toString("latin1").search(/\d{14}Z/));
    Object.assign(stamp, { token: bytes.toString("base64"), time: `2001${stamp.time.slice(4)}` });
  }
  function rewritten(_, { traces }) {
    const { records } = traces[0].entries[0];
    records[0].witness = "f".repeat(32);
    records[0].hash = recordHash(records[0]);
    traces[0].entries[0] = seal(FIRST, 1, A, 1, records);
  }

  test.each([
    ["a record, sealed again", rewritten, "seals/0", "does not cover the seal in entry 1"],
    ["a path", ([stamp]) => stamp.seals[0].path.reverse(), "seals/0", "another root"],
    ["the seals under it", ([stamp]) => stamp.seals.push({ ...stamp.seals[0], sequence: 7 }), "seals/1", "entry 7"],
    ["a seal, named twice", ([stamp]) => stamp.seals.push(stamp.seals[0]), "seals/1", "named twice"],
    ["the listed time", ([stamp]) => Object.assign(stamp, { time: "2001-01-01T00:00:00Z" }), "time", "another time"],
    ["the time in the token", backdated, "token", "the authority's signature does not fit"],
    ["the token", ([stamp, other]) => Object.assign(stamp, { token: other.token }), "token", "another checkpoint"],
    ["the token's form", ([stamp]) => Object.assign(stamp, { token: "AAAA" }), "token", "not an RFC 3161 token"],
    ["the checkpoint", recheckpointed(SECOND, { head: "0".repeat(64) }), "token", "another checkpoint"],
    ["the checkpoint's key", recheckpointed(STRANGER, {}), "checkpoint", "no key of this project"],
    ["the checkpoint's project", recheckpointed(SECOND, { project: "other" }), "checkpoint", "no key of this project"],
  ])("fails if the key's holder changes %s", (_, change, part, cause) => {
    expect(verify(stampedSample(authority, change))).toMatchObject({
      verified: false,
      times: null,
      problems: [{ at: `/stamps/0/${part}`, message: expect.stringContaining(cause) }],
    });
  });

  test("has no record that is neither stamped nor said to be unstamped, whatever place its seal claims", () => {
    const invented = (sequence) =>
      stampedSample(authority, (_, contents) => {
        inventTrace(contents, sequence);
        // So that the report is taken as signed.
        contents.analysis.version = 1;
      });
    expect(verify(invented(6)).problems).toMatchObject([
      { at: "/stamps/1/seals/0", message: expect.stringContaining("more than one seal") },
    ]);
    // A log that 0.1.0 forked gives such a bundle.
    expect(verify(invented(7)).times.unstamped.records).toBe(2);

    const emptied = resigned((contents) => {
      contents.traces = [{ id: B, entries: contents.traces[1].entries.slice(0, 2) }];
      contents.analysis.version = 1;
    });
    expect(verify(emptied, { existedBy: second }).problems).toMatchObject([{ at: "/traces" }]);
  });

  test("fails if anyone else takes its stamps out, or adds some", () => {
    const { stamps, ...rest } = JSON.parse(STAMPED);
    for (const bundle of [rest, { ...JSON.parse(SAMPLE), stamps }])
      expect(verify(JSON.stringify(bundle)).problems).toMatchObject([{ at: "/stamps" }]);
  });
});

test("a certificate is read as DER, or as PEM however it was saved, and anything else is refused by name", () => {
  const pem = readFileSync(file("root.pem"), "utf8");
  const read = (content) => {
    writeFileSync(file("given"), content);
    return readCertificates(file("given")).map(({ subject }) => subject);
  };
  const windows = Buffer.from(`\ufeffsubject=root\r\n${pem.replaceAll("\n", "\r\n")}`, "utf16le");
  for (const content of [ROOT[0].raw, windows, pem.replaceAll("\n", " ")]) expect(read(content)).toEqual(["CN=root"]);
  expect(read(pem + readFileSync(file("signer.pem")))).toEqual(["CN=root", "CN=signer"]);
  expect(() => read(pem + pem.slice(0, 200))).toThrow(/Certificate 2 in .* cut short/);
  for (const content of ["", readFileSync(file("root.key"))]) expect(() => read(content)).toThrow("not a certificate");
});
