// The shop's systems as the agent's tools, each with what it reads and changes.
import type { Headwater, Resource } from "@headwater/sdk";
import type { FileName, Shop } from "./shop.ts";

type Service = { service: "search" | "catalog" };
type Rollout = { rolloutId: string };

export type Tools = ReturnType<typeof toolsOf>;

/** `key` gives the idempotency key that a deploy is sent under. */
export function toolsOf(hw: Headwater, shop: Shop, key: () => string) {
  const at = (name: FileName) => (): Resource[] => [shop.resource(name)];
  const reading = (name: FileName) => ({ effect: "none" as const, reads: at(name) });
  const changing = (name: FileName, scope: string) => ({
    effect: "reversible" as const,
    scope,
    target: shop.resource(name).id,
    subjects: ["checkout"],
    writes: at(name),
  });
  const settingsOf = (_: unknown, { service }: Service): Resource[] => [shop.resource(`${service}/settings`)];

  return {
    read_config: hw.tool("read_config", (_: object) => shop.read("checkout/config"), reading("checkout/config")),
    list_rollouts: hw.tool("list_rollouts", (_: object) => shop.production(), reading("checkout/production")),
    read_payments: hw.tool("read_payments", (_: object) => shop.payments(), reading("payments/gateways")),
    read_settings: hw.tool("read_settings", ({ service }: Service) => shop.read(`${service}/settings`), {
      effect: "none",
      reads: settingsOf,
    }),

    build: hw.tool(
      "build",
      ({ release, gateway }: { release: string; gateway: string }) => shop.build(release, gateway),
      {
        ...changing("checkout/artifacts", "build"),
        artifacts: ({ artifact }) => [artifact],
      },
    ),
    deploy_staging: hw.tool(
      "deploy_staging",
      (staged: { artifact: string }) => shop.write("checkout/staging", { ...staged }),
      {
        ...changing("checkout/staging", "staging:deploy"),
        sandbox: true,
      },
    ),
    deploy_production: hw.tool(
      "deploy_production",
      (args: { artifact: string; trafficPercent: number }) => shop.rollOut(args.artifact, args.trafficPercent, key()),
      {
        ...changing("checkout/production", "production:deploy"),
        effect: "irreversible",
        subjects: ["checkout", "customers"],
        idempotencyKey: key,
        deduplicated: ({ repeated }) => repeated,
      },
    ),
    set_traffic: hw.tool(
      "set_traffic",
      ({ percent }: { percent: number }) => shop.setTraffic(percent),
      changing("checkout/production", "production:traffic"),
    ),
    withdraw_rollout: hw.tool(
      "withdraw_rollout",
      ({ rolloutId }: Rollout) => shop.withdraw(rolloutId),
      changing("checkout/production", "production:withdraw"),
    ),
    recall_notices: hw.tool("recall_notices", ({ rolloutId }: Rollout) => shop.recallNotices(rolloutId), {
      ...changing("checkout/notices", "mail:recall"),
      effect: "partial",
      subjects: ["customers"],
    }),
    change_setting: hw.tool(
      "change_setting",
      ({ service, ...change }: Service & Record<string, string | number>) =>
        shop.write(`${service}/settings`, { ...shop.read(`${service}/settings`), ...change }),
      {
        effect: "reversible",
        scope: ({ service }) => `${service}:settings`,
        target: ({ service }) => shop.resource(`${service}/settings`).id,
        subjects: ({ service }) => [service],
        writes: settingsOf,
      },
    ),
  };
}
