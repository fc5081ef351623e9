import { type Retention, retentionWords, shortens } from "@headwater/model";
import { type ReactNode, useState } from "react";
import { Section } from "../across/screen.tsx";
import { useAdminList, useChange } from "../api/admin.ts";
import { post } from "../api/request.ts";
import { Loaded } from "../parts/states.tsx";
import { Failed } from "../session/sign-in.tsx";
import { Confirmation, Form } from "./parts.tsx";

const FIELDS = [
  ["contentDays", "Days to keep content"],
  ["structureDays", "Days to keep structure"],
] as const;

const save = (retention: Retention): Promise<Retention> => post("/retention", retention);

export function RetentionRules({ project }: { project: string }): ReactNode {
  const saving = useChange(save);
  const [shorter, setShorter] = useState<Retention>();
  return (
    <Section
      title="Retention"
      note="Content is what was said: prompts, replies, arguments and results. Structure is the rest: names of steps, times, statuses and usage. A run's age counts from its last record, and a legal hold keeps it."
    >
      <Loaded query={useAdminList<Retention>("/retention")} what="the retention">
        {(now) => (
          <>
            <p className="screen-answer" role="status">
              This project keeps {retentionWords(now)}.
            </p>
            <Form
              key={JSON.stringify(now)}
              onSend={(fields) => {
                const [contentDays, structureDays] = FIELDS.map(([name]) =>
                  fields[name] ? Number(fields[name]) : null,
                );
                const wanted = { contentDays, structureDays };
                (shortens(wanted, now) ? setShorter : saving.mutate)(wanted);
              }}
            >
              {FIELDS.map(([name, label]) => (
                <label key={name}>
                  {label}
                  <input
                    type="number"
                    name={name}
                    min={1}
                    max={36_500}
                    placeholder="for ever"
                    defaultValue={now[name] ?? ""}
                  />
                </label>
              ))}
              <button type="submit" className="primary" disabled={saving.isPending}>
                Save
              </button>
            </Form>
          </>
        )}
      </Loaded>
      <Failed error={saving.error} />
      {shorter && (
        <Confirmation
          title="Shorten the retention?"
          verb="Shorten retention"
          projectToType={project}
          act={() => save(shorter)}
          onClose={() => setShorter(undefined)}
        >
          The project will keep {retentionWords(shorter)}. What is older goes within the hour, and cannot be brought
          back.
        </Confirmation>
      )}
    </Section>
  );
}
