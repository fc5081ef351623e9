import { type Hold, type HoldList, plural } from "@headwater/model";
import { type ReactNode, useState } from "react";
import { Link } from "wouter";
import { Section } from "../across/screen.tsx";
import { useAdminList, useChange } from "../api/admin.ts";
import { post } from "../api/request.ts";
import { Loaded } from "../parts/states.tsx";
import { Failed } from "../session/sign-in.tsx";
import { AskFirst, Form, Item, Who, when } from "./parts.tsx";

export function Holds(): ReactNode {
  const placing = useChange((given: object) => post<Hold>("/holds", given));
  const [isWhole, setWhole] = useState(false);
  return (
    <>
      <Section
        title="Place a hold"
        note="A hold keeps a run from retention and erasure until it is released. Its reason can never be erased, so name a case, not a person."
      >
        <Form
          onSend={({ run, reason }, form) =>
            placing.mutate(
              { run, wholeProject: isWhole || undefined, reason },
              {
                onSuccess() {
                  form.reset();
                  setWhole(false);
                },
              },
            )
          }
        >
          <label>
            What to hold
            <select value={isWhole ? "project" : "run"} onChange={({ target }) => setWhole(target.value === "project")}>
              <option value="run">One run</option>
              <option value="project">The whole project</option>
            </select>
          </label>
          {!isWhole && (
            <label>
              Run id or trace id
              <input type="text" name="run" required />
            </label>
          )}
          <label>
            Reason
            <input type="text" name="reason" required maxLength={500} placeholder="Case 114" />
          </label>
          <button type="submit" className="primary" disabled={placing.isPending}>
            Place hold
          </button>
        </Form>
        <Failed error={placing.error} />
      </Section>
      <Section title="Holds in force">
        <Loaded query={useAdminList<HoldList>("/holds")} what="the holds">
          {({ holds }) =>
            holds.length === 0 ? (
              <p className="muted">Nothing is under a hold.</p>
            ) : (
              <ul>
                {holds.toReversed().map((hold) => (
                  <HoldItem key={hold.id} hold={hold} />
                ))}
              </ul>
            )
          }
        </Loaded>
      </Section>
    </>
  );
}

function HoldItem({ hold: { id, traceIds, reason, by, time } }: { hold: Hold }): ReactNode {
  return (
    <Item
      name={<strong>{reason}</strong>}
      action={
        <AskFirst
          label="Release"
          title={`Release hold ${id}?`}
          verb="Release hold"
          act={() => post(`/holds/${id}/release`)}
        >
          Whatever only this hold keeps can then be erased. If it is past the project's retention, it goes within the
          hour.
        </AskFirst>
      }
    >
      Hold {id}, on{" "}
      {traceIds ? (
        <Link href={`/runs/${traceIds[0]}`}>a run of {plural(traceIds.length, "trace")}</Link>
      ) : (
        "the whole project"
      )}{" "}
      · Placed {when(time)} by <Who caller={by} />
    </Item>
  );
}
