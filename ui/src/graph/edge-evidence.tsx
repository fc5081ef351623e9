import { capitalized, doubtMark, eventTitle, plural } from "@headwater/model";
import type { ReactNode } from "react";
import { Marked } from "../parts/marked.tsx";
import { StepNumber } from "../run/event-link.tsx";
import { useEvent } from "../run/run-context.ts";
import { BASIS_WORDS, verbOf } from "../words/edges.ts";
import { pathText } from "../words/format.ts";
import type { Graph } from "./other-runs.ts";

const VALUES_SHOWN = 3;

export function EdgeEvidence({ link }: { link: Graph["links"][number] }): ReactNode {
  const { edge } = link;
  const { evidence = [] } = edge;
  if (link.hop)
    return (
      <div className="edge-evidence card" role="tooltip">
        <p>{link.hop.text}</p>
        <p className="muted">Inferred from the times of the two runs.</p>
      </div>
    );
  return (
    <div className="edge-evidence card" role="tooltip">
      <p>
        <Named id={edge.from} /> {verbOf(edge)} <Named id={edge.to} />
        {edge.relation && edge.basis !== "experiment" && ` (${edge.relation.replaceAll("-", " ")})`}
      </p>
      <p className="muted">
        {BASIS_WORDS[edge.basis]}
        {edge.basis === "inferred" && `, with confidence ${edge.confidence.toFixed(2)}`}.
      </p>
      {edge.basis === "experiment" && <p>{capitalized(`${evidence[0]?.value}`)}.</p>}
      {edge.basis !== "experiment" &&
        evidence.slice(0, VALUES_SHOWN).map(({ value, toPath, excerpt, oneOf }) => (
          <div key={value + toPath}>
            <p className="clip">
              <code>{value}</code>
              {doubtMark({ value, oneOf })} {toPath && <span className="muted">used as {pathText(toPath)}</span>}
            </p>
            {excerpt && (
              <p className="excerpt">
                <Marked text={excerpt} value={value} />
              </p>
            )}
          </div>
        ))}
      {evidence.length > VALUES_SHOWN && <p className="muted">and {evidence.length - VALUES_SHOWN} more</p>}
      {link.count > 1 && (
        <p className="muted">This line stands for {plural(link.count, "edge")}. Unfold to see each.</p>
      )}
    </div>
  );
}

function Named({ id }: { id: string }): ReactNode {
  const event = useEvent(id);
  return (
    event && (
      <strong>
        <StepNumber event={event} /> {eventTitle(event)}
      </strong>
    )
  );
}
