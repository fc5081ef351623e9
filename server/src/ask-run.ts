import type { Answer, Question } from "@headwater/analyzer";
import type { StoredRun } from "@headwater/store";
import type { Service } from "./service.ts";

export async function askRun<Q extends Question>(
  service: Pick<Service, "ask">,
  run: string | StoredRun,
  question: Q,
): Promise<Answer<Q>> {
  return read(await service.ask(run, question));
}

export function read<T>(answer: unknown): T {
  return answer instanceof Uint8Array ? JSON.parse(new TextDecoder().decode(answer)) : (answer as T);
}
