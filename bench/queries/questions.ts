// What the interface and the command line ask. Each time, a kind is asked with other values, so no cache has the answer.
import type { IncidentList, RunPage, StepPage } from "@headwater/model";
import { maxIndex } from "d3";
import { WORDS } from "../support/traffic.ts";
import { DAYS } from "./multiply.ts";
import { AGENTS, inChinese, inRussian, LOOKUPS, MODELS, PRICE_LISTS, TASKS } from "./seed.ts";

type Query = Record<string, string | number | boolean>;

/** The path of the `n`th question of each kind. */
export type Kinds = Record<string, (n: number) => string>;

const path = (route: string, query: Query = {}): string =>
  `/api/v1/${route}?${new URLSearchParams(Object.entries(query).map(([name, value]) => [name, `${value}`]))}`;

const nth = <Item>(items: Item[], n: number): Item => items[n % items.length];
const agent = (n: number): string => nth(AGENTS, n);
const prices = (n: number): string => `prices-${n % PRICE_LISTS}.csv`;

function aroundRarest(words: string[]): string[] {
  const at = maxIndex(words.slice(1, -1), (word) => WORDS.indexOf(word));
  return words.slice(at, at + 3);
}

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
  const replies = await read<StepPage>(path("steps", { kind: "model", until: "15d", limit: 60 }));
  const sentences = replies.steps.map(({ preview }) => preview.split(" ").slice(0, -1));
  const { incidents, leads } = await read<IncidentList>(path("incidents"));
  const incident = (n: number): string => nth([...incidents, ...leads], n).id;
  // So that no two kinds look for the same one.
  const order = (kind: number, n: number): string => nth(orders, 40 * kind + n);
  const texts: Record<string, (n: number) => string> = {
    "a common word": (n) => WORDS[20 + n],
    "a rare word": (n) => WORDS[4000 + n],
    "an absent word": (n) => `${WORDS[1000 + n]}${WORDS[2000 + n]}`,
    "a Russian word": (n) => inRussian(WORDS[100 + n]),
    "a Chinese word": (n) => inChinese(WORDS[100 + n]),
    "an id": (n) => nth(orders, n),
    "an amount": (n) => `$${284 + n}.15`,
    "three words, one of them rare": (n) => aroundRarest(nth(sentences, n)).join(" "),
    "any three words in a row": (n) => nth(sentences, n).slice(0, 3).join(" "),
    "two common words": (n) => `${WORDS[20 + n]} ${WORDS[21 + n]}`,
  };
  const searches = Object.entries(texts).flatMap(([kind, textOf]) =>
    ["Runs", "Steps", "Facets"].map((list, at) => [
      `${list} by text: ${kind}`,
      (n: number) => path(list.toLowerCase(), { text: textOf(20 * at + n) }),
    ]),
  );

  return {
    targeted: {
      "Runs, first page": () => path("runs"),
      "Runs, a later page": (n) => path("runs", { cursor: nth(cursors, n) }),
      "Runs by status and agent": (n) => path("runs", { status: "failed", agent: agent(n), since: `${n + 1}d` }),
      "Runs by tool": (n) => path("runs", { tool: nth(LOOKUPS, n) }),
      "Runs by resource": (n) => path("runs", { resource: prices(n) }),
      Facets: () => path("facets"),
      "Facets of a filter": (n) => path("facets", { status: "failed", task: `task-${n % TASKS}` }),
      ...Object.fromEntries(searches),
      "Steps, first page": () => path("steps"),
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
      "Runs by cost": (n) => path("runs", { sort: nth(["cost", "duration", "tokens"], n) }),
      "Runs by an attribute": (n) => path("runs", { attribute: `headwater.task=task-${n % TASKS}` }),
      "Runs by model": (n) => path("runs", { model: nth(MODELS, n) }),
      Trends: (n) => path("trends", { since: `${DAYS + n}d` }),
      ...Object.fromEntries(
        ["agent", "model", "tool"].map((by) => [
          `Trends by ${by}`,
          (n: number) => path("trends", { by, since: `${DAYS + n}d` }),
        ]),
      ),
      "Trends of a day by tool": (n) => path("trends", { by: "tool", since: `${24 + n}h` }),
      Cohorts: () => "/api/ui/cohorts",
      "Comparing two models": (n) => path("compare", { by: "model", a: MODELS[0], b: MODELS[1], agent: agent(n) }),
      Survival: () => path("survival"),
      Scorecard: () => path("scorecard"),
    },
  };
}
