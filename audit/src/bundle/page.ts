// The bundle as a page to read and print. It runs no script and loads nothing.
import { hash } from "node:crypto";
import { isoTime, plural } from "@headwater/model";
import { knownBreakNotice } from "../known-break.ts";
import { standInNotice } from "../log-notices.ts";
import { readStatement } from "../signing.ts";
import { Entry } from "../statements.ts";
import { EMPTY_SLOT } from "./embedding.ts";
import { type BundleTrace, countRecords } from "./format.ts";
import { html, Markup } from "./markup.ts";
import { stampSection } from "./page-stamps.ts";
import { gapList, whySection, whyTitle } from "./page-why.ts";
import type { Contents } from "./write.ts";

/** Raise it whenever the same bundle would give another page, or pages that were exported earlier will fail to verify. */
export const PAGE_LAYOUT = 2;

const STYLE = `
body { font: 15px/1.45 system-ui, sans-serif; color: #1a1d21; background: #fff; max-width: 56rem; margin: 2rem auto;
  padding: 0 1rem; overflow-wrap: anywhere }
h1 { font-size: 1.6em; margin: 0 0 .6em }
h2 { font-size: 1.25em; margin: 1.8em 0 .5em; padding-bottom: .2em; border-bottom: 2px solid }
h3 { font-size: 1em; margin: 1.1em 0 .2em }
p, ul, ol { margin: .3em 0 }
a { color: inherit }
code { font: .87em ui-monospace, monospace }
dl { display: grid; grid-template-columns: 9em 1fr; gap: .15em 1em }
dd { margin: 0 }
table { width: 100%; border-collapse: collapse; table-layout: fixed; font-size: .93em }
th, td { text-align: left; vertical-align: top; padding: .3em .8em .3em 0; border-bottom: 1px solid #d3d7dc }
th:first-child { width: 29% }
dt, .quiet { color: #565e68 }
.line { display: block }
.lead { font-size: 1.07em }
.mark { font-size: .8em; font-weight: 400; padding: 0 .4em; border: 1px dashed; border-radius: .3em; white-space: nowrap }
.notice { border: 1px solid; padding: .6em .9em }
@page { margin: 18mm; @bottom-right { content: counter(page) " of " counter(pages); font: 8pt sans-serif } }
@media print {
  body { font-size: 10pt; margin: 0; padding: 0; max-width: none }
  h2, h3 { break-after: avoid }
  tr, li { break-inside: avoid }
}
`;
const POLICY = `default-src 'none'; style-src 'sha256-${hash("sha256", STYLE, "base64")}'; base-uri 'none'; form-action 'none'`;

/** With an empty slot for the bundle. */
export function renderPage({ about, analysis, report, traces, stamps, key }: Contents & { key: string }): string {
  const { run, gaps, why } = report;
  const { records, erased, standIns } = countRecords(traces);
  const facts = {
    "Run id": html`<code>${about.run}</code>`,
    Project: about.project,
    Service: run.service,
    "Run status": `${run.status}, when it was exported`,
    "Run times": run.start && run.end ? `${isoTime(run.start)} to ${isoTime(run.end)}` : "not in the source",
    Explains: about.event === null ? `every effect that was found: ${why.length}` : "one chosen step of the run",
    Records: `${records} in ${plural(traces.length, "trace")}${erased > 0 ? `; ${erased} erased, wholly or in part` : ""}`,
    "Stand-ins": standIns > 0 ? standInNotice(standIns) : undefined,
    "Broken log": about.knownBreak && html`<strong>${knownBreakNotice(about.knownBreak)}</strong>`,
    Exported: `${about.time}, with version ${analysis.version} of the analyzer`,
    "Exported by": about.by,
    "Signing key": html`<code>${key}</code>`,
  };
  const contents = why.map((one, at) => html`<li><a href="#why-${at}">${whyTitle(one)}</a></li>`);
  return html`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${POLICY}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Evidence: ${run.name}</title>
<style>${new Markup(STYLE)}</style>
</head>
<body>
<main>
<h1>Evidence: ${run.name}</h1>
<dl>${Object.entries(facts).map(([name, fact]) => fact && html`<dt>${name}</dt><dd>${fact}</dd>\n`)}</dl>
<p class="notice">Reading this page proves nothing, and nor does a printout. The file also holds the run's sealed
records. To check them and this page, run <code>headwater audit verify FILE --key KEY</code>, with a key that you got
from somewhere other than this file.</p>
<p class="quiet">The records show what the agent reported. What is marked “inferred” is not stated in them: Headwater
worked it out. Sources are found by matching values, so they are evidence and not proof. Long texts are shortened here,
and times are in UTC.</p>
${why.length > 1 && html`<h2>Effects</h2><ol>${contents}</ol>`}
<h2>Gaps in the run's trace</h2>
${gaps.length > 0 ? gapList(gaps) : html`<p class="quiet">None was found.</p>`}
${why.map(whySection)}<h2>Seals</h2>
<table><thead><tr><th>Trace</th><th>Sealed</th><th>Merkle root</th></tr></thead>
${traces.map(sealRows)}</table>
${stampSection({ stamps, traces })}</main>
${new Markup(EMPTY_SLOT)}
</body>
</html>
`.text;
}

function sealRows({ id, entries }: BundleTrace): Markup[] {
  return entries.flatMap(({ statement }) => {
    const entry = readStatement(Entry, statement);
    if (!entry) return [];
    const seal = entry.type === "headwater.seal/1" ? entry : undefined;
    const what = seal ? plural(seal.records, "record") : "retention deleted the records above";
    return html`<tr><td><code>${id}</code></td><td>Entry ${entry.sequence}: ${what}<span class="line quiet">${entry.time}</span></td>
<td><code>${seal?.root}</code></td></tr>
`;
  });
}
