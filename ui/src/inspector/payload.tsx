import { type Json, plural } from "@headwater/model";
import { type ReactNode, useEffect, useMemo, useRef, useState } from "react";
import { Marked } from "../parts/marked.tsx";

/** A value may be 16 MiB, which would stall the page. */
const CHARACTERS_AT_ONCE = 100_000;

export function Payload({ title, value, mark }: { title: string; value: Json | undefined; mark?: string }): ReactNode {
  const text = useMemo(() => (typeof value === "string" ? value : JSON.stringify(value, null, 2)), [value]);
  const [limit, setLimit] = useState(CHARACTERS_AT_ONCE);
  const box = useRef<HTMLPreElement>(null);
  useEffect(() => {
    const first = mark && box.current?.querySelector("mark");
    if (first) box.current?.scrollTo({ top: first.offsetTop - box.current.clientHeight / 2 });
  }, [mark]);
  if (value === undefined) return null;
  return (
    <section aria-label={title}>
      <h3>{title}</h3>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must reach it to scroll it */}
      <pre className="payload" ref={box} tabIndex={0}>
        {text === "" ? <i className="muted">Empty text</i> : <Marked text={text.slice(0, limit)} value={mark} />}
      </pre>
      {text.length > limit && (
        <button type="button" className="link" onClick={() => setLimit(limit * 4)}>
          Show more ({plural(text.length - limit, "character")} left)
        </button>
      )}
    </section>
  );
}
