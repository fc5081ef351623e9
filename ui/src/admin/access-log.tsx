import { type AccessPage, accessFacts } from "@headwater/model";
import { type ReactNode, useState } from "react";
import { Section } from "../across/screen.tsx";
import { useAdminList } from "../api/admin.ts";
import { Loaded } from "../parts/states.tsx";
import { Item, Who, when } from "./parts.tsx";

export function AccessLog(): ReactNode {
  return (
    <Section
      title="Access log"
      note="Exports, erasures, ended sessions, and changes to incidents, retention, holds and keys, newest first. Reading a run is not logged."
    >
      <Entries />
    </Section>
  );
}

function Entries({ before }: { before?: number }): ReactNode {
  const [showsEarlier, setShowsEarlier] = useState(false);
  const query = useAdminList<AccessPage>(`/audit/access?limit=50${before === undefined ? "" : `&before=${before}`}`);
  return (
    <Loaded query={query} what="the access log">
      {({ entries, unsound, next }) => (
        <>
          {unsound.map((place) => (
            <p key={place} className="notice" data-tone="bad" role="alert">
              Entry {place} is not signed by the log's key. Run <code>headwater audit check</code>.
            </p>
          ))}
          {entries.length === 0 && before === undefined && <p>Nothing has been logged yet.</p>}
          <ul>
            {entries.map((entry) => (
              <Item
                key={entry.sequence}
                name={
                  <>
                    <strong>{entry.action}</strong> by <Who caller={entry.by} />
                  </>
                }
              >
                {[when(entry.time), `Entry ${entry.sequence}`, accessFacts(entry)].filter(Boolean).join(" · ")}
              </Item>
            ))}
          </ul>
          {next !== null &&
            (showsEarlier ? (
              <Entries before={next} />
            ) : (
              <button type="button" onClick={() => setShowsEarlier(true)}>
                Show earlier entries
              </button>
            ))}
        </>
      )}
    </Loaded>
  );
}
