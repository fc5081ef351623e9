import { type InputOf, type OutputOf, type QuestionForm, SERVER_QUESTIONS } from "@headwater/model";
import { QUESTIONS } from "./questions.ts";

type OfRuns<Forms extends Record<string, QuestionForm>> = {
  [Name in keyof Forms]: Omit<Forms[Name], "path"> & { path: `runs/{run}/${Forms[Name]["path"]}` };
};

/** The same questions, as they are put to something that holds many runs: each also takes `run`. */
export function ofRuns<Forms extends Record<string, QuestionForm>>(forms: Forms): OfRuns<Forms> {
  const entries = Object.entries(forms).map(([name, form]) => [name, { ...form, path: `runs/{run}/${form.path}` }]);
  return Object.fromEntries(entries);
}

/** Every question of the API. */
export const API = { ...ofRuns(QUESTIONS), ...SERVER_QUESTIONS };

/** A server, a client of one and a reader of files each have one, and they give the same answers. */
export type Ask<Forms extends Record<string, QuestionForm> = typeof API> = <Name extends keyof Forms & string>(
  name: Name,
  input: InputOf<Forms[Name]>,
) => Promise<OutputOf<Forms[Name]>>;
