import {
  type Argument,
  canonicalJson,
  capitalized,
  doubtWords,
  type Gap,
  isoTime,
  type RunEvent,
  type Statement,
  stepName,
  WHY_PARTS,
  type Why,
} from "@headwater/model";
import { html, type Markup } from "./markup.ts";

const INFERRED = html` <span class="mark">inferred</span>`;

export function whyTitle({ event, events }: Why): string {
  return `Why ${nameIn(events, event)} happened`;
}

export function whySection(why: Why, index: number): Markup {
  const parts = WHY_PARTS.filter(([part]) => part !== "experiments" || why.experiments.statements.length > 0).map(
    ([part, title]) => html`<h3>${title}</h3>${statementList(why[part].statements)}\n`,
  );
  return html`<section id="why-${index}">
<h2>${whyTitle(why)}</h2>
<p class="lead">${why.summary}</p>
${why.gaps.length > 0 && html`<h3>Gaps that bear on it</h3>${gapList(why.gaps)}`}
${parts}<h3>Where each argument came from${INFERRED}</h3>
${why.arguments.length > 0 ? argumentTable(why) : html`<p class="quiet">The trace shows no argument.</p>`}
<h3>Evidence: every event cited above</h3>
<table><thead><tr><th>Event</th><th>What the trace shows</th></tr></thead>
${why.events.map(evidenceRow)}</table>
</section>
`;
}

export function gapList(gaps: Gap[]): Markup {
  return html`<ul>${gaps.map(({ message }) => html`<li>${message}</li>`)}</ul>`;
}

function statementList(statements: Statement[]): Markup {
  if (statements.length === 0) return html`<p class="quiet">The trace shows nothing on this.</p>`;
  return html`<ul>${statements.map(({ text, inferred }) => html`<li>${text}${inferred && INFERRED}</li>`)}</ul>`;
}

function argumentTable({ arguments: all, events }: Why): Markup {
  const rows = all.map(
    (argument) => html`<tr><td><code>${argument.path.slice(1) || "its input"}</code></td>
<td><code>${canonicalJson(argument.value)}</code></td><td>${sourceOf(argument, events)}</td></tr>
`,
  );
  return html`<table><thead><tr><th>Argument</th><th>Value</th><th>Source</th></tr></thead>\n${rows}</table>`;
}

function sourceOf(argument: Argument, events: RunEvent[]): Markup {
  const { grounding, origin, excerpt, derivation, alternatives = [] } = argument;
  const possible = alternatives.map((id) => nameIn(events, id)).join(", ");
  const from = origin !== undefined && nameIn(events, origin);
  const operands = [...new Set(derivation?.origins)].map((id) => nameIn(events, id)).join(", ");
  const words = {
    copied: from ? html`Copied from ${from}` : html`${doubtWords(alternatives)}: ${possible}`,
    derived: html`Worked out from ${operands || "other values"}${derivation && `: ${derivation.expression}`}`,
    ungrounded: html`<strong>No source in the run</strong>${from && `; first written by ${from}`}`,
    unknown: html`The trace cannot tell`,
    trivial: html`Too plain to trace`,
  };
  return html`${words[grounding]}${excerpt && html`<code class="line quiet">${excerpt}</code>`}`;
}

function evidenceRow(event: RunEvent): Markup {
  const { preview, resultPreview, error, details, start, source, inferred = [] } = event;
  const lines = [preview, resultPreview && `Result: ${resultPreview}`, error && `Error: ${error}`];
  const time = start === "0" || inferred.includes("time") ? "Time not in the source" : isoTime(start);
  return html`<tr><td>${capitalized(stepName(event))}${inferred.includes("event") && INFERRED}
<span class="line quiet">${[event.kind, event.actor, event.status].filter(Boolean).join(", ")}</span>
<span class="line quiet">${time}</span></td>
<td>${lines.map((line) => line && html`<span class="line">${line}</span>`)}
${details && html`<code class="line">${canonicalJson(details)}</code>`}
<code class="line quiet">trace ${source.traceId}, span ${source.spanId}</code></td></tr>
`;
}

function nameIn(events: RunEvent[], id: string): string {
  const event = events.find((one) => one.id === id);
  return event ? stepName(event) : `event ${id}`;
}
