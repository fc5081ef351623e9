import type { Bundle } from "./format.ts";
import { html, type Markup } from "./markup.ts";
import { type Covered, coverageOf, coveredCount, STAMP_LIMIT, waitWords } from "./stamp-coverage.ts";

export function stampSection({ stamps = [], traces }: Pick<Bundle, "stamps" | "traces">): Markup {
  if (stamps.length === 0)
    return html`<h2>Time stamps</h2>
<p>The run was not yet time-stamped when it was exported, so every time on this page is the signer's word.</p>
`;
  const { stamped, unstamped } = coverageOf({ stamps, traces });
  const row = (when: Markup | string, covered: Covered): Markup => {
    const seals = covered.seals.map(
      ({ trace, part }) => html`<span class="line quiet">Seal ${part} of <code>${trace}</code></span>`,
    );
    return html`<tr><td>${coveredCount(covered)}</td><td>${when}</td><td>${seals}</td></tr>\n`;
  };
  const rows = stamps.map(({ time }, at) =>
    row(html`${time}<span class="line quiet">${waitWords(time, stamped[at])}</span>`, stamped[at]),
  );
  return html`<h2>Time stamps</h2>
<p class="quiet">These times count only once <code>headwater audit verify FILE --tsa-cert CERTIFICATE</code> has checked
them against an authority that you trust. ${STAMP_LIMIT}</p>
<table><thead><tr><th>Records</th><th>Stamped at</th><th>Under</th></tr></thead>
${rows}${unstamped.seals.length > 0 && row("Not yet stamped", unstamped)}</table>
`;
}
