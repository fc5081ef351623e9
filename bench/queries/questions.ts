// What the interface and the command line ask. Each time, a kind is asked with other values, so no cache has the answer.
import type { IncidentList, RunPage, StepPage } from "@headwater/model";
import { WORDS } from "../support/traffic.ts";
import { DAYS } from "./multiply.ts";
import { AGENTS, LOOKUPS, MODELS, PRICE_LISTS, TASKS } from "./seed.ts";

type Query = Record<string, string | number | boolean>;

/** The path of the `n`th question of each kind. */
export type Kinds = Record<string, (n: number) => string>;

const path = (route: string, query: Query = {}): string =>
  `/api/v1/${route}?${new URLSearchParams(Object.entries(query).map(([name, value]) => [name, `${value}`]))}`;

const nth = <Item>(items: Item[], n: number): Item => items[n % items.length];
const agent = (n: number): string => nth(AGENTS, n);
const prices = (n: number): string => `prices-${n % PRICE_LISTS}.csv`;
const commonWord = (n: number): string => WORDS[20 + n];
const absentWord = (n: number): string => `${WORDS[1000 + n]}${WORDS[2000 + n]}`;

/** Those that the target names, and others. `read` is used to learn ids that the store holds. */
export async function questions(
  read: <Reply>(path: string) => Promise<Reply>,
  seedRunIds: string[],
): Promise<{ targeted: Kinds; others: Kinds }> {
  const cursors: string[] = [];
  for (let day = 1; day < DAYS; day += 3)
    cursors.push(`${(await read<RunPage>(path("runs", { until: `${day}d`, limit: 1 }))).nextCursor}`);
  const { steps } = await read<StepPage>(path("steps", { effect: true, until: "15d", limit: 200 }));
  const orders = steps.map(({ writes }) => writes[0].id.replace("record:", ""));
  const { incidents, leads } = await read<IncidentList>(path("incidents"));
  const incident = (n: number): string => nth([...incidents, ...leads], n).id;
  // So that no two kinds look for the same one.
  const order = (kind: number, n: number): string => nth(orders, 40 * kind + n);

  return {
    targeted: {
      "Runs, first page": () => path("runs"),
      "Runs, a later page": (n) => path("runs", { cursor: nth(cursors, n) }),
      "Runs by status and agent": (n) => path("runs", { status: "failed", agent: agent(n), since: `${n + 1}d` }),
      "Runs by tool": (n) => path("runs", { tool: nth(LOOKUPS, n) }),
      "Runs by resource": (n) => path("runs", { resource: prices(n) }),
      Facets: () => path("facets"),
      "Facets of a filter": (n) => path("facets", { status: "failed", task: `task-${n % TASKS}` }),
      "Runs with an id in their text": (n) => path("runs", { text: order(0, n) }),
      "Runs with a common word": (n) => path("runs", { text: commonWord(n) }),
      "Runs with a rare word": (n) => path("runs", { text: WORDS[4000 + n] }),
      "Runs with a word that none has": (n) => path("runs", { text: absentWord(n) }),
      "Runs with a common word, in a day": (n) => path("runs", { text: commonWord(300 + n), since: "1d" }),
      "Facets of an id": (n) => path("facets", { text: order(4, n) }),
      "Facets of a common word": (n) => path("facets", { text: commonWord(400 + n) }),
      "Steps, first page": () => path("steps"),
      "Steps with an id in their text": (n) => path("steps", { text: order(1, n) }),
      "Steps with a common word": (n) => path("steps", { text: commonWord(100 + n) }),
      "Steps with a common word, in a day": (n) => path("steps", { text: commonWord(200 + n), since: "1d" }),
      "Steps with a word that none has, in a day": (n) => path("steps", { text: absentWord(100 + n), since: "1d" }),
      "Effects, first page": () => path("steps", { effect: true }),
      "Effects on one record": (n) => path("steps", { effect: true, resource: order(2, n) }),
      "Effects by a resource with a wildcard": (n) => path("steps", { effect: true, resource: `ORD-${10 + n}*` }),
      Incidents: () => path("incidents"),
      "Incidents of an agent's week": (n) => path("incidents", { agent: agent(n), since: "7d" }),
      "One incident": (n) => path("incidents", { incident: incident(n) }),
      "An incident's runs": (n) => path("runs", { incident: incident(n) }),
    },
    others: {
      "Opening a run by a prefix": (n) => `/api/ui/runs/${nth(seedRunIds, n).slice(0, 12)}/opening`,
      "A run's edges to others": (n) => path(`runs/${nth(seedRunIds, n)}/resource-edges`),
      "Blast radius of a file's version": (n) => path("blast-radius", { resource: prices(n), version: "v1" }),
      "Blast radius of a value": (n) => path("blast-radius", { value: order(3, n) }),
      Cohorts: () => "/api/ui/cohorts",
      "Comparing two models": (n) => path("compare", { by: "model", a: MODELS[0], b: MODELS[1], agent: agent(n) }),
      Survival: () => path("survival"),
      Scorecard: () => path("scorecard"),
    },
  };
}
