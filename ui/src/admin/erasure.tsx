import {
  damageWarning,
  type Erasure,
  type ErasureRequest,
  erasesNothing,
  erasureWords,
  NOT_REACHED,
  plural,
} from "@headwater/model";
import { useMutation } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { Section } from "../across/screen.tsx";
import { runPath } from "../api/queries.ts";
import { post } from "../api/request.ts";
import { Known } from "../parts/provenance.tsx";
import { Failed } from "../session/sign-in.tsx";
import { AskFirst, Form, Item } from "./parts.tsx";

const TARGETS = {
  content: ["A run's content", "The run's id, the names of its steps, times and usage stay."],
  everything: ["A run's content and structure", "Only its ids stay, and when each record was received."],
  subject: [
    "Whatever mentions a subject",
    "Only this value is looked for, such as an email address. Other records of the same runs stay, and may hold other details of the person.",
  ],
};

export function EraseData({ project }: { project: string }): ReactNode {
  const [target, setTarget] = useState<keyof typeof TARGETS>("content");
  const preview = useMutation({ mutationFn: (asked: ErasureRequest) => post<Erasure>("/erasures", asked), gcTime: 0 });
  const [finished, setFinished] = useState<{ erasure: Erasure; request: ErasureRequest }>();
  const { data: previewed, variables: request } = preview;

  // It erases what was previewed, never what the form has come to hold since.
  async function erase(asked: ErasureRequest): Promise<void> {
    setFinished({ erasure: await post<Erasure>("/erasures", { ...asked, confirm: true }), request: asked });
    preview.reset();
  }

  return (
    <>
      <Section title="Erase data" note="Nothing is erased before you have seen a preview and confirmed it.">
        <Form
          onChange={preview.reset}
          onSend={(fields) => {
            setFinished(undefined);
            preview.mutate({ ...fields, everything: target === "everything" || undefined });
          }}
        >
          <label>
            What to erase
            <select value={target} onChange={(change) => setTarget(change.target.value as typeof target)}>
              {Object.entries(TARGETS).map(([name, [label]]) => (
                <option key={name} value={name}>
                  {label}
                </option>
              ))}
            </select>
          </label>
          {target === "subject" ? (
            <label key="subject">
              Subject
              <input type="text" name="subject" required maxLength={500} />
            </label>
          ) : (
            <label key="run">
              Run id or trace id
              <input type="text" name="run" required />
            </label>
          )}
          <label>
            Reason, kept with each run
            <input type="text" name="reason" maxLength={500} placeholder="Ticket 12" />
          </label>
          <button type="submit" className="primary" disabled={preview.isPending}>
            {preview.isPending ? "Searching…" : "Preview"}
          </button>
        </Form>
        <p className="muted">{TARGETS[target][1]}</p>
        <Failed error={preview.error} />
      </Section>
      {previewed && request && (
        <Section title="Preview">
          <Outcome erasure={previewed} request={request} />
          {!erasesNothing(previewed) && (
            <AskFirst
              label="Erase…"
              title="Erase for good?"
              verb="Erase"
              projectToType={project}
              act={() => erase(request)}
            >
              {erasureWords(previewed, request)} Matching records that have come since the preview go too. It cannot be
              undone.
            </AskFirst>
          )}
        </Section>
      )}
      {finished && (
        <Section title="Erased" note={NOT_REACHED}>
          <Outcome {...finished} />
        </Section>
      )}
    </>
  );
}

function Outcome({ erasure, request }: { erasure: Erasure; request: ErasureRequest }): ReactNode {
  const { done, runs, runIds, content, everything, matches = [], passedOver = [], tied = [], damagedParts } = erasure;
  return (
    <>
      <p className="screen-answer" role="status">
        {erasureWords(erasure, request)}
      </p>
      {damagedParts && <Failed error={new Error(damageWarning(damagedParts))} />}
      <Listing title="Runs" total={runs}>
        {runIds.map((id) => (
          <li key={id}>
            <a href={runPath(id)} target="_blank" rel="noreferrer">
              {id}
            </a>
          </li>
        ))}
      </Listing>
      <Listing title="What matched" total={content + everything}>
        {matches.map(({ runId, traceId, spanId, name, where, words, loses }, at) => (
          <Item key={[traceId, spanId, at].join()} name={<bdi>{words}</bdi>}>
            {runId} · {name || "a log record"} · {where}
            {loses === "everything" && " · erased whole"}
          </Item>
        ))}
      </Listing>
      <Listing title="Not matched, since the subject is only a part of them">
        {passedOver.map(({ value, records }) => (
          <li key={value}>
            <bdi>{value}</bdi>, in {plural(records, "record")}
          </li>
        ))}
      </Listing>
      <Listing
        title={`Found beside the subject, and ${done ? "still stored" : "not erased with it"}. They may be someone else's`}
      >
        {tied.map(({ kind, value, records }) => (
          <li key={kind + value}>
            {kind} <bdi>{value}</bdi>, in {plural(records, "record")} <Known as="inferred" />
          </li>
        ))}
      </Listing>
    </>
  );
}

function Listing({ title, total = 0, children }: { title: string; total?: number; children: ReactNode[] }): ReactNode {
  if (children.length === 0) return null;
  return (
    <div>
      <h3>{title}</h3>
      <ul>
        {children}
        {total > children.length && (
          <li className="muted">and {(total - children.length).toLocaleString("en")} more</li>
        )}
      </ul>
    </div>
  );
}
