import { type Argument, doubtWords, type Grounding, PRINCIPALS, type Principal } from "@headwater/model";
import { type ReactNode, use } from "react";
import { Badge } from "../parts/badge.tsx";
import { Unabridged, useFirstFew } from "../parts/first-few.tsx";
import { Marked } from "../parts/marked.tsx";
import { Speaker } from "../parts/provenance.tsx";
import { EventLink, EventLinks } from "../run/event-link.tsx";
import { sourceText } from "../words/events.ts";
import { pathText, valueText } from "../words/format.ts";
import { GROUNDINGS } from "../words/grounding.ts";

/** A longer value is prose: it stays out of the URL. */
const LONGEST_MARK = 100;

export function ArgumentsTable({ args }: { args: Argument[] }): ReactNode {
  const [shown, more] = useFirstFew(args, 60);
  return (
    <section aria-label="Arguments">
      <h3>Where each argument came from</h3>
      <table className="arguments">
        <thead>
          <tr>
            <th scope="col">Argument</th>
            <th scope="col">From</th>
            <th scope="col">Source, found by matching values</th>
          </tr>
        </thead>
        <tbody>
          {shown.map((argument) => (
            <tr key={argument.path} data-grounding={argument.grounding}>
              <th scope="row">
                <span className="muted">{pathText(argument.path) || "input"}</span>
                <Value text={valueText(argument.value)} />
              </th>
              <td>
                {argument.principal ? (
                  <Speaker principal={argument.principal} />
                ) : (
                  <GroundingBadge grounding={argument.grounding} />
                )}
              </td>
              <td>
                <Source argument={argument} />
              </td>
            </tr>
          ))}
        </tbody>
      </table>
      {more}
    </section>
  );
}

function Source({ argument }: { argument: Argument }): ReactNode {
  const { grounding, origin, originPath, excerpt, derivation, alternatives = [] } = argument;
  const isUnabridged = use(Unabridged);
  const value = valueText(argument.value);
  const mark = value.length <= LONGEST_MARK ? value : undefined;
  if (derivation) {
    return (
      <>
        <p>
          Worked out: <code>{derivation.expression}</code>
        </p>
        {[...new Set(derivation.origins)].map((id) => (
          <EventLink key={id} id={id} words={sourceText} opens={{ panel: "inspect" }} />
        ))}
      </>
    );
  }
  if (grounding === "copied" && !origin) {
    return (
      <>
        <p>{doubtWords(alternatives)}:</p>
        {alternatives.map((id) => (
          <EventLink key={id} id={id} words={sourceText} opens={{ panel: "inspect", mark }} />
        ))}
      </>
    );
  }
  return (
    <>
      {grounding !== "copied" && <p className={origin ? undefined : "muted"}>{GROUNDINGS[grounding].meaning}</p>}
      {origin && <EventLink id={origin} words={sourceText} opens={{ panel: "inspect", mark }} />}
      {alternatives.length > 0 && (
        <details className="muted" open={isUnabridged}>
          <summary>also in {alternatives.length}</summary>
          <EventLinks ids={alternatives} />
        </details>
      )}
      {excerpt && (
        <p className="excerpt">
          <Marked text={placed(excerpt, originPath)} value={mark} />
        </p>
      )}
    </>
  );
}

/** An excerpt after its place in the source. One that opens with its own key does not repeat it. */
function placed(excerpt: string, pointer = ""): string {
  if (pointer === "") return excerpt;
  const key = `${pointer.split("/").at(-1)}: `;
  return `${pathText(pointer)}: ${excerpt.startsWith(key) ? excerpt.slice(key.length) : excerpt}`;
}

export function GroundingBadge({ grounding }: { grounding: Grounding }): ReactNode {
  const { tone, label, meaning } = GROUNDINGS[grounding];
  return (
    <Badge tone={tone} title={meaning}>
      {label}
    </Badge>
  );
}

/** Whose values a call used, so that one that a third party asked for does not look like one that the user did. */
export function SourceTally({ args }: { args: Argument[] }): ReactNode {
  const principals = (Object.keys(PRINCIPALS) as Principal[]).filter((one) =>
    args.some(({ principal }) => principal === one),
  );
  const doubts = (["ungrounded", "unknown"] as const).filter((one) => args.some(({ grounding }) => grounding === one));
  if (principals.length + doubts.length === 0) return null;
  return (
    <span className="row wrap push tally">
      <span className="muted">values from</span>
      {principals.map((principal) => (
        <Speaker key={principal} principal={principal} />
      ))}
      {doubts.map((grounding) => (
        <GroundingBadge key={grounding} grounding={grounding} />
      ))}
    </span>
  );
}

/** One that may be tall enough to scroll is a tab stop, so that the keyboard can scroll it. */
function Value({ text }: { text: string }): ReactNode {
  return <code tabIndex={text.length > LONGEST_MARK || text.includes("\n") ? 0 : undefined}>{text}</code>;
}
