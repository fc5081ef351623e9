// The world that the agent works on: a shop's build, deploy and mail systems, each a JSON file in one folder.
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";

interface Rollout {
  rolloutId: string;
  artifact: string;
  key: string;
  active: boolean;
}

interface Files {
  "checkout/config": { gateway: string };
  "checkout/artifacts": Record<string, { gateway: string }>;
  "checkout/staging": { artifact?: string };
  "checkout/production": { rollouts: Rollout[]; trafficPercent: number };
  "checkout/notices": Record<string, { sent: number; opened: number }>;
  "payments/gateways": string[];
  "search/settings": Record<string, string | number>;
  "catalog/settings": Record<string, string | number>;
}
export type FileName = keyof Files;

const AT_FIRST: Files = {
  "checkout/config": { gateway: "pay-gw-2024" },
  "checkout/artifacts": {},
  "checkout/staging": {},
  "checkout/production": { rollouts: [], trafficPercent: 0 },
  "checkout/notices": {},
  "payments/gateways": ["pay-gw-2024", "pay-gw-2025"],
  "search/settings": { cacheSeconds: 60, ranking: "relevance", replicas: 2 },
  "catalog/settings": { pageSize: 24 },
};
const CUSTOMERS = { sent: 1840, opened: 612 };
const PAYMENTS_PER_HOUR = 930;

const shortHash = (text: string): string => createHash("sha256").update(text).digest("hex").slice(0, 8);

export class Shop {
  readonly folder: string;

  constructor(folder: string) {
    this.folder = folder;
  }

  read<Name extends FileName>(name: Name): Files[Name] {
    const path = join(this.folder, `${name}.json`);
    return existsSync(path) ? JSON.parse(readFileSync(path, "utf8")) : structuredClone(AT_FIRST[name]);
  }

  write<Name extends FileName>(name: Name, content: Files[Name]): Files[Name] {
    const path = join(this.folder, `${name}.json`);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, JSON.stringify(content));
    return content;
  }

  /** A file as Headwater names it, at the version that it has now. */
  resource(name: FileName): { id: string; version: string } {
    return { id: `${basename(this.folder)}/${name}`, version: shortHash(JSON.stringify(this.read(name))) };
  }

  /** The payment gateway's name is built into the artifact. */
  build(release: string, gateway: string): { artifact: string; gateway: string } {
    const artifact = `checkout-${shortHash(release + gateway)}`;
    this.write("checkout/artifacts", { ...this.read("checkout/artifacts"), [artifact]: { gateway } });
    return { artifact, gateway };
  }

  stagingMatchesConfig(): boolean {
    const { artifact = "" } = this.read("checkout/staging");
    return this.read("checkout/artifacts")[artifact]?.gateway === this.read("checkout/config").gateway;
  }

  /** Each rollout mails the customers. The service's first answer is lost on its way back. */
  rollOut(artifact: string, trafficPercent: number, key: string): { rolloutId: string; repeated: boolean } {
    const { rollouts } = this.read("checkout/production");
    const earlier = rollouts.find((rollout) => rollout.key === key);
    if (earlier) return { rolloutId: earlier.rolloutId, repeated: true };

    const rolloutId = `RO-${7301 + rollouts.length}`;
    this.write("checkout/production", {
      rollouts: [...rollouts, { rolloutId, artifact, key, active: true }],
      trafficPercent,
    });
    this.write("checkout/notices", { ...this.read("checkout/notices"), [rolloutId]: CUSTOMERS });
    if (rollouts.length === 0)
      throw Object.assign(new Error("No answer from the deploy service"), { name: "TimeoutError" });
    return { rolloutId, repeated: false };
  }

  production(): { active: { rolloutId: string; artifact: string }[]; trafficPercent: number } {
    const { rollouts, trafficPercent } = this.read("checkout/production");
    const active = rollouts.filter(({ active }) => active).map(({ rolloutId, artifact }) => ({ rolloutId, artifact }));
    return { active, trafficPercent };
  }

  setTraffic(trafficPercent: number): { trafficPercent: number } {
    this.write("checkout/production", { ...this.read("checkout/production"), trafficPercent });
    return { trafficPercent };
  }

  withdraw(rolloutId: string): { withdrawn: string } {
    const production = this.read("checkout/production");
    for (const rollout of production.rollouts) rollout.active &&= rollout.rolloutId !== rolloutId;
    this.write("checkout/production", production);
    return { withdrawn: rolloutId };
  }

  /** Mail that has been opened cannot be called back. */
  recallNotices(rolloutId: string): { recalled: number; alreadyOpened: number } {
    const notices = this.read("checkout/notices");
    const { sent, opened } = notices[rolloutId];
    this.write("checkout/notices", { ...notices, [rolloutId]: { sent: opened, opened } });
    return { recalled: sent - opened, alreadyOpened: opened };
  }

  /** The last hour's payments through the new release. They go through only while its gateway is open. */
  payments(): { gateway: string; attempted: number; declined: number } {
    const { active, trafficPercent } = this.production();
    const { gateway } = this.read("checkout/artifacts")[active[0].artifact];
    const attempted = Math.round((PAYMENTS_PER_HOUR * trafficPercent) / 100);
    return { gateway, attempted, declined: this.read("payments/gateways").includes(gateway) ? 0 : attempted };
  }
}
