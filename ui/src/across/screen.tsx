import "./across.css";
import type { ReactNode } from "react";

/** The frame of a screen across runs. */
export function Screen({ title, children }: { title: string; children: ReactNode }): ReactNode {
  return (
    <div className="screen">
      <title>{`${title} · Headwater`}</title>
      <h1>{title}</h1>
      {children}
    </div>
  );
}

export function Section(props: { title: string; note?: ReactNode; children: ReactNode }): ReactNode {
  return (
    <section className="screen-section card" aria-label={props.title}>
      <h2>{props.title}</h2>
      {props.note && <p className="muted">{props.note}</p>}
      {props.children}
    </section>
  );
}

/** A column whose name starts with "#" holds figures. */
export function Table({ columns, children }: { columns: string[]; children: ReactNode }): ReactNode {
  return (
    <table className="screen-table">
      <thead>
        <tr>
          {columns.map((column) => (
            <th key={column} scope="col" className={column.startsWith("#") ? "figure" : undefined}>
              {column.replace(/^#/, "")}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>{children}</tbody>
    </table>
  );
}
