export { type KeyKeeper, withStoredKeys } from "./access/stored-keys.ts";
export { AlertRule } from "./alerts/rules.ts";
export { backUpStore, type Moved, restoreStore } from "./backup.ts";
export type { KafkaOptions } from "./pipeline/kafka/options.ts";
export { type ServerOptions, startServer } from "./server.ts";
export type { StorageOptions } from "./storage.ts";
