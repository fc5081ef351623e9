import { capitalized } from "@headwater/model";
import { Fragment, type ReactNode } from "react";
import { Link } from "wouter";
import { navigate } from "wouter/use-browser-location";
import type { Filters } from "../url/filters.ts";

export const COHORT_FILTERS = ["since", "until", "service", "agent", "model", "version"] as const;

const HINTS: Record<string, string> = {
  since: "2h or a date",
  until: "now",
  tool: "refund*",
  resource: "prices.csv",
};

const LABELS: Record<string, string> = { since: "Since (UTC)", until: "Until (UTC)" };

interface Props<K extends string> {
  filters: Filters<K>;
  fields: readonly K[];
  /** The field that starts a second row. */
  breakAt?: K;
  submit?: string;
  children?: ReactNode;
}

/** A text box for each field. Nothing is asked until the form is sent, since half a date is no date. */
export function FilterForm<K extends string>({
  filters,
  fields,
  breakAt,
  submit = "Apply",
  children,
}: Props<K>): ReactNode {
  const hrefWith = (value: (name: K) => string): string =>
    filters.href(Object.fromEntries(fields.map((name) => [name, value(name)])) as Record<K | "cursor", string>);
  return (
    <form
      className="filter-form"
      onSubmit={(sent) => {
        sent.preventDefault();
        const typed = new FormData(sent.currentTarget);
        navigate(hrefWith((name) => String(typed.get(name)).trim()));
      }}
    >
      {fields.map((name) => (
        <Fragment key={`${name}=${filters.values[name]}`}>
          {name === breakAt && <hr />}
          <label>
            {LABELS[name] ?? capitalized(name)}
            <input type="text" size={12} name={name} defaultValue={filters.values[name]} placeholder={HINTS[name]} />
          </label>
        </Fragment>
      ))}
      <button type="submit">{submit}</button>
      {fields.some((name) => filters.values[name]) && <Link href={hrefWith(() => "")}>Clear</Link>}
      {children}
    </form>
  );
}
