// Confirming, dismissing and fixing: what each means, its key and button, and the way back.
import type { Incident } from "@headwater/model";
import { useMutation } from "@tanstack/react-query";
import { type ReactNode, useRef } from "react";
import { navigate } from "wouter/use-browser-location";
import { useName } from "../api/annotations.ts";
import { queryClient } from "../api/queries.ts";
import { useMay, useSession } from "../api/session.ts";
import { postTriage } from "../api/triage.ts";
import { blastHref, causeHref, handleOf, type Search } from "./links.ts";

const ACTIONS = {
  confirm: { key: "c", label: "Confirm", done: "Confirmed", means: "It is real, and stays in the inbox." },
  dismiss: {
    key: "d",
    label: "Dismiss",
    done: "Dismissed",
    means: "It leaves the inbox and sends no alerts, whatever runs join it.",
  },
  fix: {
    key: "f",
    label: "Mark as fixed",
    done: "Marked as fixed",
    means: "It is reopened if a run that starts from now on has the same fault.",
  },
  reopen: { key: "o", label: "Reopen", done: "Reopened", means: "It is back in the inbox." },
};
type Action = keyof typeof ACTIONS;

function actionsFor(status: Incident["status"]): Action[] {
  if (status === "dismissed" || status === "fixed") return ["reopen"];
  return status === "confirmed" ? ["dismiss", "fix"] : ["confirm", "dismiss", "fix"];
}

export interface Triaging {
  mayTriage: boolean;
  act(incident: Incident, action: Action): void;
  undo(): void;
  /** What was last done, or why it was not. */
  notice: ReactNode;
}

interface Deed {
  incident: Incident;
  action: Action;
}

/** `select` is called with the incident that an undo brings back, or that could not be saved. */
export function useTriaging(select?: (id: string) => void): Triaging {
  const name = useName();
  const by = name === useSession()?.keyName ? undefined : name;
  const done = useRef<(Deed & { undoes?: string })[]>([]);

  async function save(deed: Deed): Promise<string> {
    const { incident, action } = deed;
    const [quoted] = incident.examples;
    const run = action === "confirm" || action === "dismiss" ? handleOf(quoted) : undefined;
    const { triage } = await postTriage(incident.id, { action, run, by });
    done.current.push({ ...deed, undoes: triage?.at });
    const counted = run && quoted.finding ? " The track record counts only the quoted finding." : "";
    return `${ACTIONS[action].done}: “${incident.title}”. ${ACTIONS[action].means}${counted}`;
  }

  async function takeBack(): Promise<string> {
    const last = done.current.at(-1);
    if (!last) return "There is nothing to undo.";
    await postTriage(last.incident.id, { action: "undo", undoes: last.undoes });
    done.current.pop();
    await queryClient.invalidateQueries();
    select?.(last.incident.id);
    return `Undone: “${last.incident.title}” is as it was.`;
  }

  const { mutate, data, error, isPending } = useMutation({
    // In turn, so that an undo finds what was pressed before it.
    scope: { id: "triage" },
    mutationFn: (deed: Deed | undefined) => (deed ? save(deed) : takeBack()),
    onError: (_, deed) => deed && select?.(deed.incident.id),
    onSettled: () => void queryClient.invalidateQueries(),
  });
  const undo = (): void => mutate(undefined);
  const notice = (
    <div className="triage-notice" role="status">
      {isPending && <p className="loading">Saving…</p>}
      {data && <p>{data}</p>}
      {error && (
        <p data-tone="bad" role="alert">
          That was not saved. {error.message}
        </p>
      )}
      {(data || error) && done.current.length > 0 && (
        <button type="button" aria-keyshortcuts="u" onClick={undo}>
          Undo
        </button>
      )}
    </div>
  );
  return { mayTriage: useMay("review"), act: (incident, action) => mutate({ incident, action }), undo, notice };
}

/** The keys that work on one incident. */
export function keysFor(
  incident: Incident | undefined,
  search: Search,
  { mayTriage, act, undo }: Triaging,
): Record<string, () => void> {
  const keys: Record<string, () => void> = mayTriage ? { u: undo } : {};
  if (!incident) return keys;
  keys.r = () => navigate(causeHref(incident.examples[0]));
  if (incident.signature.clear) keys.b = () => navigate(blastHref(incident, search));
  for (const action of mayTriage ? actionsFor(incident.status) : [])
    keys[ACTIONS[action].key] = () => act(incident, action);
  return keys;
}

export function TriageButtons({ incident, triaging }: { incident: Incident; triaging: Triaging }): ReactNode {
  if (!triaging.mayTriage) return null;
  return (
    <div className="triage-buttons">
      {actionsFor(incident.status).map((action) => (
        <button
          key={action}
          type="button"
          title={ACTIONS[action].means}
          // The second click of a pair would fall on whatever has moved into this place.
          onClick={({ detail }) => detail > 1 || triaging.act(incident, action)}
        >
          {ACTIONS[action].label}
        </button>
      ))}
    </div>
  );
}

/** Stays at the foot of the page: what was last done, and the keys. */
export function TriageBar(props: { triaging: Triaging; status?: Incident["status"]; isList?: boolean }): ReactNode {
  const { triaging, status, isList } = props;
  const actions = triaging.mayTriage && status ? actionsFor(status) : [];
  const legend = [
    ...(isList
      ? [
          ["j", "Next"],
          ["k", "Previous"],
          ["Enter", "Open"],
        ]
      : []),
    ...actions.map((action) => [ACTIONS[action].key, ACTIONS[action].label]),
    ...(triaging.mayTriage ? [["u", "Undo"]] : []),
    ["r", "Root cause"],
    ["b", "Blast radius"],
  ];
  return (
    <footer className="triage-bar">
      {triaging.notice}
      {status && (
        <ul className="key-legend" aria-label="Keys">
          {legend.map(([key, label]) => (
            <li key={key}>
              <kbd>{key}</kbd> {label}
            </li>
          ))}
        </ul>
      )}
    </footer>
  );
}
