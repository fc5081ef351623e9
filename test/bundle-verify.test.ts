import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { bundleReport } from "../analyzer/src/index.ts";
import { sectionHash, signedText } from "../audit/src/bundle/format.ts";
import { PAGE_LAYOUT, pointerTo, readBundle, recordsOf, sha256 } from "../audit/src/index.ts";
import { verifyBundle } from "../cli/src/audit/verify-bundle.ts";
import { auditVerifyStory } from "../cli/src/stories/audit-verify.ts";
import { withSortedKeys } from "./support/bundles.ts";
import { FIRST, FIRST_KEY, keyEntry, resigned, SAMPLE, SECOND, STRANGER, seal } from "./support/sample-bundle.ts";

const PAGE = resigned(() => {}, { form: "html" });
const verify = (text, pinned = []) => verifyBundle(text, "The file", pinned);
const places = (text, pinned = []) => verify(text, pinned).problems.map(({ at }) => at);

test("a bundle with a rotation, an expiry and erased records verifies, however it is laid out", () => {
  const respelled = SAMPLE.replace('"value": 412.5', '"value": 4.1250E2').replace('"refund"', '"\\u0072efund"');
  for (const text of [
    SAMPLE,
    withSortedKeys(SAMPLE),
    respelled,
    PAGE,
    PAGE.replaceAll("\n", "\r\n"),
    PAGE.trim(),
    `${PAGE} \n`,
  ])
    expect(verify(text)).toMatchObject({
      verified: true,
      report: "same",
      notices: [],
      bundle: { records: 4, erased: 2 },
    });
});

test("a run of which nothing is left but hashes verifies", () => {
  const text = resigned(
    (contents) => {
      for (const record of contents.traces.flatMap(({ entries }) => entries.flatMap(({ records }) => records)))
        Object.assign(record, { erased: 2, witness: record.hash, structure: "", content: "" });
      contents.report = bundleReport("refund", recordsOf(contents.traces), contents.analysis.inputs, null).report;
    },
    { form: "html" },
  );
  expect(verify(text)).toMatchObject({ verified: true, report: "same", bundle: { records: 4, erased: 4 } });
});

describe("any one value that is changed, removed or added fails, at its place", () => {
  const pathsIn = (value, path = []) =>
    Object.entries(typeof value === "object" ? (value ?? {}) : {}).flatMap(([key, child]) => [
      [...path, key],
      ...pathsIn(child, [...path, key]),
    ]);
  const PATHS = pathsIn(JSON.parse(SAMPLE));

  /** The record, seal or section that holds it. */
  function owner(path) {
    const [section, , , , list, , field] = path;
    if (section === "hashes" && path.length > 1) return [path[1]];
    if (section === "key") return ["signature"];
    if (section !== "traces") return [section];
    if (path.length <= 4) return [section];
    return path.slice(0, list === "records" && field && field !== "span" ? 6 : 4);
  }

  function expectFailure(path, edit) {
    const bundle = JSON.parse(SAMPLE);
    edit(
      path.slice(0, -1).reduce((value, key) => value[key], bundle),
      path.at(-1),
    );
    const text = JSON.stringify(bundle);
    if (withSortedKeys(text) === withSortedKeys(SAMPLE)) return;
    const found = places(text);
    const named = (at) =>
      `${at}/`.startsWith(`${pointerTo(owner(path))}/`) || `${at}/`.startsWith(`${pointerTo(path)}/`);
    // The schema names a stray member by the object that holds it.
    const holds = (at) => path.at(-1) === "stray" && at === pointerTo(path.slice(0, -1));
    expect(
      found.some((at) => named(at) || holds(at)),
      `${pointerTo(path)} gave ${found}`,
    ).toBe(true);
  }

  test("each, in the least way", () => {
    const nudged = (value) => {
      if (typeof value === "string") return (value[0] === "0" ? "1" : "0") + value.slice(1);
      return typeof value === "number" ? value + 1 : !value;
    };
    for (const path of PATHS) {
      expectFailure(path, (parent, key) => Object.assign(parent, { [key]: nudged(parent[key]) }));
      expectFailure(path, (parent, key) => (Array.isArray(parent) ? parent.splice(key, 1) : delete parent[key]));
    }
  });

  test("at random", () => {
    const property = fc.property(fc.constantFrom(...PATHS), fc.jsonValue(), fc.boolean(), (path, value, adds) => {
      const isInList = /^\d+$/.test(path.at(-1));
      expectFailure(adds && !isInList ? [...path.slice(0, -1), "stray"] : path, (parent, key) =>
        adds && isInList ? parent.splice(key, 0, value) : Object.assign(parent, { [key]: value }),
      );
    });
    fc.assert(property, { seed: 8785, numRuns: 300 });
  });
});

test.each([
  ['"about": {', '"about": {"r\\u0075n": "other",', "/about/run"],
  ['"about": {', '"about": {"__proto__": 1,', "/about"],
  ['"report": {', '"report": {"__proto__": 1,', "/report"],
  ['"value": 412.5', '"value": 412.50000000000000001', "/report/why/0/arguments/1/value"],
  ['"event": null', '"event": 1e999', "/about/event"],
  ['"report": {', `"report": {"deep": ${"[".repeat(9999)}${"]".repeat(9999)},`, "/report"],
  ['"signature"', "", ""],
])("what a parser would pass over or choke on fails (%#)", (from, to, at) => {
  expect(places(SAMPLE.replace(from, to))[0]).toBe(at);
});

test("what never was a bundle, or is of a later format, is bad input", () => {
  for (const text of ["", "null", "[]", '{"resourceSpans": []}', "<p>Hello"])
    expect(() => verify(text)).toThrow("is not a bundle");
  expect(() => verify(SAMPLE.replace("bundle/2", "bundle/3"))).toThrow("reads up to headwater.bundle/2");
});

describe("the signer's word is not taken for", () => {
  const first = ({ traces }) => traces[0].entries[0];
  test.each([
    [
      "a record's text",
      (all) => Object.assign(first(all).records[0], { content: "{}" }),
      "/traces/0/entries/0/records/0",
    ],
    ["a record's absence", (all) => first(all).records.pop(), "/traces/0/entries/0"],
    ["the order of leaves", (all) => first(all).records.reverse(), "/traces/0/entries/0"],
    ["a seal's absence", ({ traces }) => traces[0].entries.shift(), "/traces/0/entries/0"],
    ["an expiry", ({ traces }) => traces[1].entries.splice(1, 1), "/traces/1/entries/0"],
    ["a trace that is there twice", ({ traces }) => traces.push(traces[1]), "/traces/2"],
    ["a retired key's seal", ({ traces: [a] }) => a.entries.push(seal(FIRST, 9, a.id, 3, [])), "/traces/0/entries/2"],
    ["a handover", ({ keys }) => keys.splice(1, 1), "/keys/1"],
    ["its acceptance", ({ keys }) => keys.pop(), "/keys/1"],
    ["which handover was accepted", ({ keys }) => keys.splice(2, 1, keyEntry(SECOND, 5, SECOND)), "/keys/1"],
    ["the report", ({ report }) => Object.assign(report.why[0], { summary: "Fine." }), "/report/why/0/summary"],
    ["an effect's absence", ({ report }) => report.why.pop(), "/report/why/0"],
    ["inputs that are none", ({ analysis }) => analysis.inputs.policies.push("{"), "/analysis"],
  ])("%s", (_, change, at) => {
    expect(places(resigned(change))[0]).toBe(at);
  });

  test("the page, unless it has another layout", () => {
    function misleading(layout) {
      const { bundle, page } = readBundle(PAGE, "The file");
      const shown = page.replaceAll("412.5", "12.5");
      bundle.about.page = { layout, hash: sha256(shown) };
      bundle.hashes.about = sectionHash(bundle.about);
      bundle.signature = SECOND.sign(signedText(bundle));
      return shown.replace("</script>", () => `${JSON.stringify(bundle)}</script>`);
    }
    expect(places(misleading(PAGE_LAYOUT))).toEqual(["page"]);
    expect(verify(misleading(0))).toMatchObject({
      verified: true,
      notices: [expect.stringContaining("cannot confirm")],
    });
  });
});

test("another analyzer's different report is a notice", () => {
  const text = resigned(({ analysis, report }) => {
    analysis.version--;
    report.why = "in an older shape";
  });
  expect(verify(text)).toMatchObject({
    verified: true,
    report: "different",
    notices: [expect.stringContaining("/report/why")],
  });
  expect(JSON.stringify(auditVerifyStory(verify(text)))).toMatch(/Checked 4 records.+report .+ was NOT confirmed/);
});

test("a pinned key vouches for its successors, and for no other", () => {
  for (const { publicKey } of [FIRST, SECOND])
    expect(verify(SAMPLE, [STRANGER.publicKey, publicKey])).toMatchObject({ verified: true, pinnedKey: publicKey });
  expect(verify(SAMPLE)).toMatchObject({ verified: true, pinnedKey: null });
  expect(places(SAMPLE, [STRANGER.publicKey])).toEqual(["/key"]);
  const byStranger = (change) => verify(resigned(change, { signer: STRANGER }), [FIRST_KEY]);
  for (const change of [() => {}, ({ keys }) => keys.push(keyEntry(STRANGER, 8, STRANGER))])
    expect(byStranger(change)).toMatchObject({ verified: false, pinnedKey: null });
});

test("any change to the visible page fails, and so does a page put around a plain bundle", () => {
  const around = PAGE.replace(/(?<=id="headwater-bundle">)[^<]*/, () => SAMPLE);
  for (const text of [PAGE.replace("412.5", "12.5"), `${PAGE}<p>Approved.`, `<p>Approved.${PAGE}`, around])
    expect(places(text)).toEqual(["page"]);
});
