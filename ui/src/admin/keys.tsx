import type { ApiKey, CreatedKey, KeyList, KeyScope } from "@headwater/model";
import type { ReactNode } from "react";
import { Section } from "../across/screen.tsx";
import { useAdminList, useChange } from "../api/admin.ts";
import { post } from "../api/request.ts";
import { Badge } from "../parts/badge.tsx";
import { Loaded } from "../parts/states.tsx";
import { Failed } from "../session/sign-in.tsx";
import { AskFirst, Form, Item, Who, when } from "./parts.tsx";

const SCOPES: Record<KeyScope, string> = {
  ingest: "send traces",
  read: "read and export",
  review: "read, annotate and record experiments",
  admin: "everything, erasure and keys included",
};

export function Keys(): ReactNode {
  const making = useChange((given: object) => post<CreatedKey>("/keys", given));
  return (
    <>
      <Section title="Create a key" note="Keys are for programs: agents, collectors, scripts and MCP clients.">
        <Form onSend={(fields, form) => making.mutate(fields, { onSuccess: () => form.reset() })}>
          <label>
            Name
            <input type="text" name="name" required maxLength={100} placeholder="checkout-agent" />
          </label>
          <label>
            Scope
            <select name="scope">
              {Object.entries(SCOPES).map(([scope, allows]) => (
                <option key={scope} value={scope}>
                  {scope}: {allows}
                </option>
              ))}
            </select>
          </label>
          <button type="submit" className="primary" disabled={making.isPending}>
            Create key
          </button>
        </Form>
        <Failed error={making.error} />
        {making.data && (
          <div className="notice" data-tone="good" role="status">
            Copy the key <bdi>{making.data.name}</bdi> now. It is shown only this once.
            <code className="admin-secret">{making.data.key}</code>
          </div>
        )}
      </Section>
      <Section title="Keys">
        <Loaded query={useAdminList<KeyList>("/keys")} what="the keys">
          {({ keys }) =>
            keys.length === 0 ? (
              <p className="muted">This project has no keys.</p>
            ) : (
              <ul>
                {keys
                  .toReversed()
                  .toSorted((a, b) => Number(a.revokedAt !== null) - Number(b.revokedAt !== null))
                  .map((key) => (
                    <KeyItem key={key.id} apiKey={key} />
                  ))}
              </ul>
            )
          }
        </Loaded>
      </Section>
    </>
  );
}

function KeyItem({ apiKey: { id, name, scope, createdAt, createdBy = "", revokedAt } }: { apiKey: ApiKey }): ReactNode {
  const revoke = (
    <AskFirst label="Revoke" title={`Revoke the key ${name}?`} verb="Revoke key" act={() => post(`/keys/${id}/revoke`)}>
      Every program that uses it is refused from now on, and every browser that signed in with it is signed out. It
      cannot be undone.
    </AskFirst>
  );
  return (
    <Item
      name={
        <>
          <strong>{name}</strong>{" "}
          <Badge tone={revokedAt ? "plain" : "info"}>{revokedAt ? `${scope}, revoked` : scope}</Badge>
        </>
      }
      action={!revokedAt && revoke}
    >
      <code>{id}</code> · Created {when(createdAt)} by <Who caller={createdBy} />
      {revokedAt && ` · Revoked ${when(revokedAt)}`}
    </Item>
  );
}
