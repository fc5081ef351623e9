import type { RunEvent, TurnField } from "@headwater/model";
import { Fragment, type ReactNode, useState } from "react";
import { Link } from "wouter";
import { selecting, useRun } from "../run/run-context.ts";
import { pathText } from "../words/format.ts";

const FIELDS_WHEN_FOLDED = 6;

interface Props {
  event: RunEvent;
  fields: TurnField[];
  /** The chosen trail. Folding never hides it. */
  lit: string | undefined;
  /** How many characters of a field show while it is folded. */
  room: number;
}

export function Fields({ event, fields, lit, room }: Props): ReactNode {
  const [isOpen, setOpen] = useState(false);
  if (fields.length === 0) return null;
  const isLong = fields.length > FIELDS_WHEN_FOLDED || fields.some(({ text }) => text.length > room);
  return (
    <div className="fields">
      {fields.map((field, place) => {
        if (!isOpen && place >= FIELDS_WHEN_FOLDED && !field.marks.some(({ trail }) => trail === lit)) return null;
        return (
          <p key={field.path}>
            {field.path !== "" && <span className="muted">{pathText(field.path)}: </span>}
            <bdi>
              <Text event={event} field={field} lit={lit} room={isOpen ? Infinity : room} />
            </bdi>
          </p>
        );
      })}
      {isLong && (
        <button type="button" className="link" aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
          {isOpen ? "Show less" : "Show all"}
        </button>
      )}
    </div>
  );
}

function Text({ event, field, lit, room }: Omit<Props, "fields"> & { field: TurnField }): ReactNode {
  const { view, href } = useRun();
  const { text, marks } = field;
  const firstLit = marks.find(({ trail }) => trail === lit);
  const from = firstLit && firstLit.end > room ? Math.max(0, firstLit.start - room / 2) : 0;
  const to = Math.min(text.length, Math.max(from + room, firstLit?.end ?? 0));
  let written = from;
  const parts = marks.map(({ start, end, trail }) => {
    if (start < from || end > to) return null;
    const [before, value] = [text.slice(written, start), text.slice(start, end)];
    written = end;
    return (
      <Fragment key={start}>
        {before}
        <Link className="value" href={href({ ...selecting(event.id, view), value: `${event.step}:${trail}` })}>
          {trail === lit ? <mark>{value}</mark> : value}
        </Link>
      </Fragment>
    );
  });
  return (
    <>
      {from > 0 && "…"}
      {parts}
      {text.slice(written, to)}
      {to < text.length && "…"}
    </>
  );
}
