// Files new faults under the incidents that earlier opinions began. It is a request of its own, so that a run's review
// does not depend on other runs, and no run's text can reach another's review.
import type { Claims } from "@headwater/model";
import { z } from "zod";
import { jsonAnswer } from "./json-answer.ts";
import type { Complete } from "./model-client.ts";
import { FILING_INSTRUCTIONS } from "./review-prompt.ts";

const Answer = z.object({ incidents: z.array(z.int().nullable().catch(null)) });

export async function filed(faults: Claims["faults"], titles: string[], complete: Complete): Promise<Claims["faults"]> {
  if (titles.length === 0 || faults.every(({ title }) => titles.includes(title))) return faults;
  const text = JSON.stringify({
    incidents: titles.map((title, at) => ({ number: at + 1, title })),
    faults: faults.map(({ title, reason }) => ({ title, reason })),
  });
  // A fault that cannot be filed keeps its own title.
  const { incidents } = await complete({ system: FILING_INSTRUCTIONS, text })
    .then((completion) => jsonAnswer(completion, Answer))
    .catch(() => ({ incidents: [] }));
  return faults.map((fault, at) => ({ ...fault, title: titles[(incidents[at] ?? 0) - 1] ?? fault.title }));
}
