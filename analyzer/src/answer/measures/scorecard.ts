import type { AgentTotals, Scorecard, ScoreLine } from "@headwater/model";
import { ratioIn } from "./fraction.ts";
import { CAPABILITIES, type Line, RATES } from "./score-lines.ts";

export function scorecardOf(agents: AgentTotals[]): Scorecard {
  return {
    agents: agents.map(({ service, agent, runs, totals }) => {
      const scored = ({ name, counts, of, better }: Line): ScoreLine => ({
        name,
        counts,
        of,
        better,
        ...ratioIn(totals, name),
      });
      return {
        service: service || null,
        agent: agent || null,
        runs,
        rates: RATES.map(scored),
        timeToRecover: { ms: ratioIn(totals, "recovery-ms"), steps: ratioIn(totals, "recovery-steps") },
        capabilities: CAPABILITIES.map(scored),
      };
    }),
    omittedAgents: (agents[0]?.agents ?? 0) - agents.length,
  };
}
