import { startClickHouse } from "./clickhouse.mjs";

/** One ClickHouse server for the tests that only need a database on one. */
export default async function setup(project) {
  const { url, stop } = await startClickHouse();
  project.provide("clickhouse", { url });
  return stop;
}
