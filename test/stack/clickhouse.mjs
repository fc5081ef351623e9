import { existsSync, readdirSync, writeFileSync } from "node:fs";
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

/** For tables as small as the tests', compiling takes longer than it saves. */
const NO_COMPILING = ["expressions", "aggregate_expressions", "sort_description"]
  .map((what) => `<compile_${what}>0</compile_${what}>`)
  .join("");

/** Where the embedded engine's defaults are not a server's. */
const AS_A_SERVER = "<mutations_sync>0</mutations_sync>";

function library() {
  const packages = fileURLToPath(new URL("../../node_modules/@chdb", import.meta.url));
  return readdirSync(packages)
    .map((name) => join(packages, name, "libchdb.so"))
    .find(existsSync);
}

/**
 * ClickHouse over HTTP, on loopback. `args` are further arguments of `clickhouse local`. `config` and `users` are XML,
 * for the configuration and for users beside `default`. With `tcpPort`, other nodes can reach it.
 */
export async function startClickHouse({
  port: wanted = 0,
  folder = temporaryFolder("clickhouse"),
  args = [],
  config = "",
  users = "",
  tcpPort = 0,
} = {}) {
  const port = wanted || (await freePort());
  const file = join(folder, "config.xml");
  writeFileSync(
    file,
    `<clickhouse>${config}<users_config>${file}</users_config><profiles><default>${NO_COMPILING}${AS_A_SERVER}</default></profiles>
      <users><default><password/></default>${users}</users></clickhouse>`,
  );
  const serve = tcpPort ? [`--tcp_port=${tcpPort}`, `--query=SYSTEM START LISTEN TCP; ${SERVE}`] : [`--query=${SERVE}`];
  const local = [
    `--path=${folder}`,
    `--config-file=${file}`,
    "--listen_host=127.0.0.1",
    `--http_port=${port}`,
    ...serve,
    ...args,
  ];
  const daemon = await startDaemon({
    command: "python3",
    args: ["-c", RUN_LIBRARY, library(), ...local],
    port,
    folder,
  });
  return { ...daemon, url: `http://127.0.0.1:${port}` };
}
