import { type FormEvent, type ReactNode, useId, useMemo, useState } from "react";
import { useRun } from "../run/run-context.ts";
import { shownRange, typedRange } from "../url/time-range.ts";
import { DIMENSIONS, type Field } from "./dimensions.ts";

const MOST_SUGGESTIONS = 100;
const FIELDS = Object.values(DIMENSIONS).flat();

type Times = Partial<Record<Field["name"], string>>;

/** The dimensions in use are open. Nothing is asked until the form is sent, so each query is one step of history. */
export function SliceForm({ query }: { query: URLSearchParams }): ReactNode {
  const { go } = useRun();
  const given = ({ name }: Field): boolean => query.has(name);
  const inUse = Object.keys(DIMENSIONS).filter((dimension) => DIMENSIONS[dimension].some(given));
  const [chosen, setChosen] = useState(inUse.length > 0 ? inUse : ["Causal"]);
  const open = new Set(chosen);
  // Back, or a link, has brought another query.
  const [shownFor, setShownFor] = useState(`${query}`);
  if (shownFor !== `${query}`) {
    setShownFor(`${query}`);
    if (inUse.length > 0) setChosen(inUse);
  }

  const times: Times = { ...shownRange(Object.fromEntries(query)) };
  const send = (submit: FormEvent<HTMLFormElement>): void => {
    submit.preventDefault();
    const typed = new FormData(submit.currentTarget);
    const zoned: Times = {
      ...typedRange({ since: `${typed.get("since") ?? ""}`, until: `${typed.get("until") ?? ""}` }),
    };
    const pairs = FIELDS.flatMap(({ name, takes }) => {
      const text = zoned[name] ?? `${typed.get(name) ?? ""}`;
      return (takes === "list" ? text.split(",") : [text]).map((value) => [name, value.trim()]);
    });
    go({ slice: `${new URLSearchParams(pairs.filter(([, value]) => value !== ""))}` });
  };
  return (
    <form className="slice-form" aria-label="Slice query" onSubmit={send}>
      <fieldset className="segments" aria-label="Dimensions">
        {Object.keys(DIMENSIONS).map((dimension) => (
          <button
            key={dimension}
            type="button"
            aria-pressed={open.has(dimension)}
            onClick={() => setChosen(open.delete(dimension) ? [...open] : [...open, dimension])}
          >
            {dimension}
          </button>
        ))}
      </fieldset>
      <div className="slice-fields">
        {Object.entries(DIMENSIONS)
          .flatMap(([dimension, fields]) => (open.has(dimension) ? fields : []))
          .map((field) => (
            <Input key={field.name} field={field} given={times[field.name] ?? query.getAll(field.name).join(", ")} />
          ))}
        <button type="submit" className="primary">
          Slice
        </button>
      </div>
    </form>
  );
}

function Input({ field: { name, label, hint, takes, offers }, given }: { field: Field; given: string }): ReactNode {
  const { report, events } = useRun();
  const list = useId();
  const suggestions = useMemo(
    () => (offers ? [...new Set(report.events.flatMap(offers))].filter(Boolean).slice(0, MOST_SUGGESTIONS) : []),
    [report, offers],
  );
  const [draft, setDraft] = useState<{ from: string; text?: string }>({ from: given });
  if (draft.from !== given) setDraft({ from: given });
  const shown = draft.text ?? `${(takes === "event" && events.get(given)?.step) || given}`;
  const type = (text: string): void => setDraft({ from: given, text });
  if (takes === "tick") {
    return (
      <label className="tick">
        <input
          type="checkbox"
          name={name}
          value="true"
          checked={shown === "true"}
          onChange={({ target }) => type(target.checked ? "true" : "")}
        />
        {label}
      </label>
    );
  }
  return (
    <div className="slice-field">
      <label htmlFor={`${list}-input`}>{label}</label>
      <input
        id={`${list}-input`}
        type="search"
        placeholder={hint}
        autoComplete="off"
        list={suggestions.length > 0 ? list : undefined}
        value={shown}
        onChange={({ target }) => type(target.value)}
      />
      {/* An id is shown as its step number but sent as it came, since a late event can renumber the steps. */}
      <input type="hidden" name={name} value={draft.text ?? given} />
      <datalist id={list}>
        {suggestions.map((suggestion) => (
          <option key={suggestion} value={suggestion} />
        ))}
      </datalist>
    </div>
  );
}
