// What a person has typed and not saved. It outlasts its form, which goes when the selection or the view changes.
import type { NewAnnotation } from "@headwater/model";
import { type ChangeEvent, useSyncExternalStore } from "react";
import { rememberName, useAnnotate } from "../api/annotations.ts";

interface Kept {
  typed: Record<string, string | undefined>;
  isSaving?: boolean;
  error?: string;
}

type Input = HTMLInputElement | HTMLTextAreaElement | HTMLSelectElement;

export interface Draft extends Kept {
  /** Something was typed. */
  exists: boolean;
  /** The props of the input that holds one field. */
  field(name: string, initial?: string): { value: string; onChange(change: ChangeEvent<Input>): void };
  /** The draft goes once it is saved. A second call before then does nothing. */
  save(annotation: NewAnnotation): Promise<boolean>;
}

const drafts = new Map<string, Kept>();
const changes = new EventTarget();

function keep(key: string, draft: Kept | undefined): void {
  if (draft) drafts.set(key, draft);
  else drafts.delete(key);
  changes.dispatchEvent(new Event("change"));
}

function subscribe(changed: () => void): () => void {
  changes.addEventListener("change", changed);
  return () => changes.removeEventListener("change", changed);
}

/** `about` tells the draft from the run's others. */
export function useDraft(run: string, about: string): Draft {
  const key = JSON.stringify([run, about]);
  const kept = useSyncExternalStore(subscribe, () => drafts.get(key));
  const { mutateAsync } = useAnnotate(run);
  const typed = kept?.typed ?? {};
  return {
    ...kept,
    typed,
    exists: kept !== undefined,
    field: (name, initial = "") => ({
      value: typed[name] ?? initial,
      onChange: ({ target }) => keep(key, { ...kept, typed: { ...typed, [name]: target.value } }),
    }),
    async save(annotation) {
      if (drafts.get(key)?.isSaving) return false;
      keep(key, { typed, isSaving: true });
      try {
        await mutateAsync(annotation);
        if (typed.by?.trim()) rememberName(typed.by.trim());
        keep(key, undefined);
        return true;
      } catch (error) {
        keep(key, { typed: drafts.get(key)?.typed ?? typed, error: (error as Error).message });
        return false;
      }
    },
  };
}
