import { startCluster } from "./cluster.mjs";

export default async function setup(project) {
  const { url, stop } = await startCluster("shards");
  project.provide("clickhouse", { url, cluster: "shards" });
  return stop;
}
