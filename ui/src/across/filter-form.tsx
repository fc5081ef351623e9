import { capitalized } from "@headwater/model";
import { Fragment, type ReactNode } from "react";
import { Link } from "wouter";
import { navigate } from "wouter/use-browser-location";
import type { Filters } from "../url/filters.ts";
import { shownRange, typedRange } from "../url/time-range.ts";

export const COHORT_FILTERS = ["since", "until", "service", "agent", "model", "version"] as const;

const HINTS: Record<string, string> = {
  since: "2h or a date",
  until: "now",
  tool: "refund*",
  resource: "prices.csv",
};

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
  const shown = { ...filters.values, ...shownRange(filters.values) };
  return (
    <form
      className="filter-form"
      onSubmit={(sent) => {
        sent.preventDefault();
        const form = new FormData(sent.currentTarget);
        const typed = Object.fromEntries(fields.map((name) => [name, String(form.get(name)).trim()]));
        const zoned: Record<string, string | undefined> = { ...typed, ...typedRange(typed) };
        navigate(hrefWith((name) => zoned[name] ?? ""));
      }}
    >
      {fields.map((name) => (
        <Fragment key={`${name}=${filters.values[name]}`}>
          {name === breakAt && <hr />}
          <label>
            {capitalized(name)}
            <input type="text" size={12} name={name} defaultValue={shown[name]} placeholder={HINTS[name]} />
          </label>
        </Fragment>
      ))}
      <button type="submit">{submit}</button>
      {fields.some((name) => filters.values[name]) && <Link href={hrefWith(() => "")}>Clear</Link>}
      {children}
    </form>
  );
}
