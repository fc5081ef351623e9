import { type Argument, doubtWords, type Grounding } from "@headwater/model";
import { type ReactNode, use } from "react";
import { Badge } from "../parts/badge.tsx";
import { Unabridged, useFirstFew } from "../parts/first-few.tsx";
import { Marked } from "../parts/marked.tsx";
import { EventLink, EventLinks } from "../run/event-link.tsx";
import { sourceText } from "../words/events.ts";
import { pathText, sentenceCase, valueText } from "../words/format.ts";
import { GROUNDINGS } from "../words/grounding.ts";

/** A longer value is prose: it stays out of the URL. */
const LONGEST_MARK = 100;

export function ArgumentsTable({ args }: { args: Argument[] }): ReactNode {
  const [shown, more] = useFirstFew(args, 60);
  return (
    <section aria-label="Arguments">
      <div className="row wrap">
        <h3>Where each argument came from</h3>
        <GroundingTally args={args} />
      </div>
      <table className="arguments">
        <thead>
          <tr>
            <th scope="col">Argument</th>
            <th scope="col">Grounding</th>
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
                <Badge tone={GROUNDINGS[argument.grounding].tone} title={GROUNDINGS[argument.grounding].meaning}>
                  {sentenceCase(argument.grounding)}
                </Badge>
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

export function GroundingTally({ args }: { args: Argument[] }): ReactNode {
  return (
    <span className="row push tally">
      {(Object.keys(GROUNDINGS) as Grounding[]).map((grounding) => {
        const { tone, meaning } = GROUNDINGS[grounding];
        const amount = args.filter((argument) => argument.grounding === grounding).length;
        if (amount === 0) return null;
        return (
          <Badge key={grounding} tone={tone} title={meaning}>
            {amount} {grounding}
          </Badge>
        );
      })}
    </span>
  );
}

/** One that may be tall enough to scroll is a tab stop, so that the keyboard can scroll it. */
function Value({ text }: { text: string }): ReactNode {
  return <code tabIndex={text.length > LONGEST_MARK || text.includes("\n") ? 0 : undefined}>{text}</code>;
}
