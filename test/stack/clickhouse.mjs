import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { freePort, startDaemon, temporaryFolder } from "./daemon.mjs";

/** The embedded engine's library is all of `clickhouse local`, which can serve the real HTTP interface. */
const RUN_LIBRARY = `
import ctypes, sys
args = [b"clickhouse", *map(str.encode, sys.argv[2:])]
ctypes.CDLL(sys.argv[1]).chdb_query_cmdline(len(args), (ctypes.c_char_p * len(args))(*args))
`;
const SERVE =
  "SYSTEM START LISTEN HTTP; SELECT sleepEachRow(1) FROM system.numbers SETTINGS max_block_size=1 FORMAT Null";

function library() {
  const packages = fileURLToPath(new URL("../../node_modules/@chdb", import.meta.url));
  return readdirSync(packages)
    .map((name) => join(packages, name, "libchdb.so"))
    .find(existsSync);
}

/** ClickHouse over HTTP, on loopback. `args` are further arguments of `clickhouse local`. */
export async function startClickHouse({ port: wanted = 0, folder = temporaryFolder("clickhouse"), args = [] } = {}) {
  const port = wanted || (await freePort());
  const local = [`--path=${folder}`, "--listen_host=127.0.0.1", `--http_port=${port}`, `--query=${SERVE}`, ...args];
  const daemon = await startDaemon({
    command: "python3",
    args: ["-c", RUN_LIBRARY, library(), ...local],
    port,
    folder,
  });
  return { ...daemon, url: `http://127.0.0.1:${port}` };
}
