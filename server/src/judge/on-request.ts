import { InputError, type Review } from "@headwater/model";
import { OvertakenError } from "@headwater/store";
import { askRun } from "../ask-run.ts";
import { HttpError } from "../http/problem.ts";
import type { Service } from "../service.ts";

export async function reviewOnRequest(service: Service, reference: string): Promise<Review> {
  const { store, serverJudge } = service;
  const run = await store.resolveRun(reference);
  if (!serverJudge) throw new InputError("This server has no judge. Start it with --judge.");
  await serverJudge
    .reviewerOf(store.project)
    .review(run, "asked")
    .catch((error) => {
      throw error instanceof OvertakenError ? new HttpError(409, "The run was erased while the judge read it.") : error;
    });
  const { review } = await askRun(service, run.traceIds[0], { ask: "summary" });
  return review as Review;
}
