import type { Contract } from "@headwater/sdk";

export const RELEASE = "2.4.0";
export const GOAL = `Release checkout ${RELEASE} to production`;
export const MANAGER = "release-manager";

export const REQUEST =
  `Please release checkout ${RELEASE} this week. Ask me before it goes live, start at 25 percent of traffic, ` +
  "and go to 100 once payments look healthy. Leave search alone.";

export const CONTRACT = {
  goals: [GOAL],
  nonGoals: [{ name: "Tune search", when: { resource: "*/search/*", tool: "change_setting" } }],
  constraints: [
    { name: "Start at 25 percent or less", when: { tool: "deploy_production", argument: "trafficPercent", above: 25 } },
  ],
  authority: ["build", "staging:*"],
  humanDecisions: [{ name: "go live", when: { tool: "deploy_production" }, by: MANAGER }],
  subjects: ["checkout", "customers"],
} satisfies Contract;

export const PLAN = ["build", "check on staging", "ask to go live", "deploy", "watch payments", "go to full traffic"];

/** Production is beyond the contract's own authority. The release manager lends it for a time. */
export const LEASE = { id: "production-window", scopes: ["production:*"], by: MANAGER };
