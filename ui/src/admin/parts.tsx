import { callerName } from "@headwater/model";
import { type ReactNode, useId, useState } from "react";
import { useChange } from "../api/admin.ts";
import { Failed } from "../session/sign-in.tsx";
import { briefMoment } from "../words/format.ts";

export const when = (isoTime: string): string => briefMoment(`${Date.parse(isoTime)}000000`);

export const Who = ({ caller }: { caller: string }): ReactNode => <bdi title={caller}>{callerName(caller)}</bdi>;

/** A list whose items wrap on a phone, as a table's rows would not. */
export function Item(props: { name: ReactNode; action?: ReactNode; children: ReactNode }): ReactNode {
  return (
    <li className="admin-item">
      <div>
        <p>{props.name}</p>
        <p className="muted">{props.children}</p>
      </div>
      {props.action && <div className="row wrap">{props.action}</div>}
    </li>
  );
}

/** Gives its fields by name, trimmed. An empty one is undefined. */
export function Form(props: {
  onSend(fields: Record<string, string | undefined>, form: HTMLFormElement): void;
  onChange?(): void;
  children: ReactNode;
}): ReactNode {
  return (
    <form
      className="admin-form"
      autoComplete="off"
      onChange={props.onChange}
      onSubmit={(sent) => {
        sent.preventDefault();
        const fields = [...new FormData(sent.currentTarget)].map(([name, text]) => [
          name,
          `${text}`.trim() || undefined,
        ]);
        props.onSend(Object.fromEntries(fields), sent.currentTarget);
      }}
    >
      {props.children}
    </form>
  );
}

interface Question {
  title: string;
  /** What the button that goes ahead says. */
  verb: string;
  /** For what destroys data: this must be typed first. */
  projectToType?: string;
  act(): Promise<unknown>;
  children: ReactNode;
}

/** A button that asks before it acts. */
export function AskFirst({ label, ...question }: Question & { label: string }): ReactNode {
  const [isAsking, setAsking] = useState(false);
  return (
    <>
      <button type="button" onClick={() => setAsking(true)}>
        {label}
      </button>
      {isAsking && <Confirmation {...question} onClose={() => setAsking(false)} />}
    </>
  );
}

const openModal = (dialog: HTMLDialogElement | null): void => dialog?.showModal();
/** Closing it, unlike removing it, gives the focus back to the button that opened it. */
const closeAround = (button: HTMLElement): void => button.closest("dialog")?.close();

export function Confirmation(props: Question & { onClose(): void }): ReactNode {
  const { projectToType = "", onClose } = props;
  const change = useChange(props.act);
  const [typed, setTyped] = useState("");
  const titleId = useId();
  return (
    <dialog
      ref={openModal}
      className="card admin-dialog"
      aria-labelledby={titleId}
      onClose={onClose}
      onCancel={(cancel) => change.isPending && cancel.preventDefault()}
    >
      <h2 id={titleId}>{props.title}</h2>
      <p>{props.children}</p>
      {projectToType && (
        <label>
          <span>
            To go ahead, type the project's name, <strong>{projectToType}</strong>
          </span>
          <input type="text" autoCapitalize="none" value={typed} onChange={({ target }) => setTyped(target.value)} />
        </label>
      )}
      <Failed error={change.error} />
      <p className="row">
        <button type="button" disabled={change.isPending} onClick={({ currentTarget }) => closeAround(currentTarget)}>
          Cancel
        </button>
        <button
          type="button"
          className="danger"
          disabled={change.isPending || typed.trim() !== projectToType}
          onClick={({ currentTarget }) => change.mutate(undefined, { onSuccess: () => closeAround(currentTarget) })}
        >
          {props.verb}
        </button>
        <span role="status">{change.isPending && "Working…"}</span>
      </p>
    </dialog>
  );
}
