// What an operator is told of the embedded store's disk: faults that were survived, and damage that was found.
import { damageWarning } from "@headwater/model";
import type { Database } from "@headwater/store";
import type { Logger } from "pino";
import { Counter, Gauge, type Registry } from "prom-client";

export interface DiskHealth {
  onDiskFault(cause: Error): void;
  /** Logs the damage, if there is any, and gives it as warnings. */
  report(database: Database, registry: Registry): string[];
}

export function diskHealth(log: Logger): DiskHealth {
  const faults = new Counter({
    name: "headwater_disk_faults_total",
    help: "Times that the embedded store's disk failed, and writes were paused.",
    registers: [],
  });
  return {
    onDiskFault(err) {
      faults.inc();
      log.error({ err }, "The store's disk failed. Nothing acknowledged is lost, and writes wait until it works.");
    },
    report(database, registry) {
      registry.registerMetric(faults);
      new Gauge({
        name: "headwater_damaged_parts",
        help: "Parts of the embedded store that were found damaged, and set aside.",
        registers: [registry],
        collect() {
          this.set(database.damagedParts().length);
        },
      });
      const parts = database.damagedParts();
      if (parts.length === 0) return [];
      log.error({ parts }, "Parts of the store are damaged.");
      return [damageWarning(parts.length)];
    },
  };
}
