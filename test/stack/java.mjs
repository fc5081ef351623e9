import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, readFileSync, renameSync } from "node:fs";
import { fileURLToPath } from "node:url";

const pom = fileURLToPath(new URL("pom.xml", import.meta.url));

/** The arguments that put Kafka and ZooKeeper on Java's class path, tuned to start quickly. Fetches them if need be. */
export function javaArgs() {
  const version = createHash("sha256").update(readFileSync(pom)).digest("hex").slice(0, 12);
  const jars = fileURLToPath(new URL(`../../node_modules/.cache/headwater-jars-${version}`, import.meta.url));
  if (!existsSync(jars)) {
    const fetched = `${jars}.${process.pid}`;
    try {
      execFileSync("mvn", ["-q", "-B", "-f", pom, "dependency:copy-dependencies", `-DoutputDirectory=${fetched}`]);
    } catch (error) {
      throw new Error(`Kafka is fetched with Maven and runs on Java 17 or later: ${error.stdout || error.message}`);
    }
    if (!existsSync(jars)) renameSync(fetched, jars);
  }
  const quickStart = ["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-Xmx768m"];
  return [...quickStart, "-Dorg.slf4j.simpleLogger.defaultLogLevel=warn", "-cp", `${jars}/*`];
}
