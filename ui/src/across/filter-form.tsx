import { capitalized } from "@headwater/model";
import { Fragment, type ReactNode } from "react";
import { Link } from "wouter";
import { navigate } from "wouter/use-browser-location";
import type { Filters } from "../url/filters.ts";
import { shownRange, typedRange } from "../url/time-range.ts";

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

const isChoice = (control: unknown): boolean =>
  control instanceof HTMLSelectElement || (control instanceof HTMLInputElement && control.type === "checkbox");

function valuesOf(form: HTMLFormElement): Record<string, string> {
  const controls = [...form.querySelectorAll<HTMLInputElement>("[name]")];
  return Object.fromEntries(
    controls.map(({ name, type, checked, value }) => [name, type === "checkbox" && !checked ? "" : value.trim()]),
  );
}

/**
 * A text box for each field. Nothing is asked until the form is sent, since half a date is no date. A named select or
 * checkbox among the children sends the form when it changes, so that what has been typed goes along.
 */
export function FilterForm<K extends string>({
  filters,
  fields,
  breakAt,
  submit = "Apply",
  children,
}: Props<K>): ReactNode {
  const hrefWith = (values: object): string => filters.href(values as Record<K | "cursor", string>);
  const shown = { ...filters.values, ...shownRange(filters.values) };
  return (
    <form
      className="filter-form"
      onChange={({ target, currentTarget }) => {
        if (isChoice(target) && target.name) currentTarget.requestSubmit();
      }}
      onSubmit={(sent) => {
        sent.preventDefault();
        const typed = valuesOf(sent.currentTarget);
        navigate(hrefWith({ ...typed, ...typedRange(typed) }));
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
      {fields.some((name) => filters.values[name]) && (
        <Link href={hrefWith(Object.fromEntries(fields.map((name) => [name, ""])))}>Clear</Link>
      )}
      {children}
    </form>
  );
}
