import "./run-filters.css";
import { capitalized } from "@headwater/model";
import { type ReactNode, useState } from "react";
import { Link } from "wouter";
import { navigate } from "wouter/use-browser-location";
import type { RunFilterName, RunFilters } from "../url/run-filters.ts";
import { shownRange } from "../url/time-range.ts";

const HINTS = {
  attribute: "key=value",
  user: "user id",
  model: "gpt-4o",
  tool: "refund*",
  agent: "agent name",
  service: "service name",
  version: "1.4.0",
  task: "task label",
  resource: "prices.csv",
};

const LABELS: Record<string, string> = { attention: "Needs attention", lowScore: "Low score" };

export function AddFilter({ filters }: { filters: RunFilters }): ReactNode {
  const [name, setName] = useState<keyof typeof HINTS>("attribute");
  const [typed, setTyped] = useState("");
  return (
    <form
      className="filter-form add-filter"
      onSubmit={(sent) => {
        sent.preventDefault();
        const value = typed.trim();
        const attribute = [...new Set([...filters.search.attribute, value])];
        navigate(filters.href(name === "attribute" ? { attribute } : { [name]: value }));
        setTyped("");
      }}
    >
      <label>
        Filter by
        <select value={name} onChange={({ target }) => setName(target.value as typeof name)}>
          {Object.keys(HINTS).map((one) => (
            <option key={one} value={one}>
              {capitalized(one)}
            </option>
          ))}
        </select>
      </label>
      <label>
        Value
        <input
          type="text"
          size={12}
          required
          pattern={name === "attribute" ? "[^=]+=.+" : undefined}
          title={name === "attribute" ? "key=value, such as deployment.environment=prod" : undefined}
          placeholder={HINTS[name]}
          value={typed}
          onChange={({ target }) => setTyped(target.value)}
        />
      </label>
      <button type="submit">Add</button>
    </form>
  );
}

/** A chip for each filter in use, but for those that have a control of their own. A click removes it. */
export function ActiveFilters({ filters, but }: { filters: RunFilters; but: RunFilterName[] }): ReactNode {
  const { attribute, ...single } = filters.search;
  const chips = [
    ...Object.entries({ ...single, ...shownRange(single) })
      .filter(([name, value]) => value && !but.includes(name as RunFilterName))
      .map(([name, value]) => [name, value, filters.href({ [name]: undefined })]),
    ...attribute.map((pair) => [
      "attribute",
      pair,
      filters.href({ attribute: attribute.filter((one) => one !== pair) }),
    ]),
  ];
  if (chips.length === 0) return null;
  return (
    <nav className="row wrap" aria-label="Filters in use">
      {chips.map(([name, value, href]) => (
        <Link key={`${name} ${value}`} className="run-chip" data-tone="info" href={href}>
          <span className="unseen">Remove </span>
          {LABELS[name] ?? capitalized(name)}: {value} <span aria-hidden>×</span>
        </Link>
      ))}
    </nav>
  );
}
