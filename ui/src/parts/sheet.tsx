import "./sheet.css";
import type { ReactNode } from "react";

/** A view that reads from top to bottom, and leads with its answer. */
export function Sheet(props: { name: string; answer: ReactNode; note?: ReactNode; children: ReactNode }): ReactNode {
  return (
    <section className="sheet" aria-label={props.name}>
      <header>
        <h2>{props.answer}</h2>
        {props.note && <p className="muted">{props.note}</p>}
      </header>
      {props.children}
    </section>
  );
}

/** A row of a `dl.measures`. A figure that the trace cannot support gives the reason, and never a zero. */
export function Measure(props: { name: string; means?: ReactNode; lacking?: string; children: ReactNode }): ReactNode {
  const isMeasured = props.children !== null && props.children !== undefined;
  return (
    <>
      <dt>
        {props.name} <small>{isMeasured ? props.means : props.lacking}</small>
      </dt>
      <dd>{isMeasured ? props.children : <span className="muted">not measured</span>}</dd>
    </>
  );
}
