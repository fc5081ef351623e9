import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { scratchFolder, start } from "../support/process.ts";

// A reader gives `serve` a terminal of its own. Here it goes on behind, on a free port, for the commands that follow.
// A reader also sees when curl gets an error, though its status does not tell.
const PROFILE = `
shopt -s expand_aliases
trap 'failure=$?' ERR
trap stop_serving EXIT
stop_serving() { if [[ $server ]]; then kill $server; cat <&9 >/dev/null; server=; fi; }
curl() { command curl --fail-with-body "$@"; }
function headwater {
  [[ $1 == serve ]] || { command headwater "$@"; return; }
  stop_serving
  exec 9< <(exec headwater "$@" --port 0)
  local started=$! ready
  read -r ready <&9 && server=$started && export HEADWATER_URL=\${ready##* }
}
`;

/** One bash, so that variables and the like last from one command to the next. */
export function openShell(cwd: string, env: Record<string, string>) {
  mkdirSync(cwd, { recursive: true });
  const scratch = scratchFolder();
  const [script, output] = ["script", "output"].map((name) => join(scratch.path, name));
  const { child, ended } = start("bash", [], { cwd, env, stdin: "pipe" });
  const statuses = createInterface(child.stdout)[Symbol.asyncIterator]();
  child.stdin.write(PROFILE);
  return {
    /** The status is that of the last command that failed, wherever it stands among them. */
    async type(commands: string) {
      writeFileSync(script, commands);
      child.stdin.write(`rm -f '${output}'; failure=0; . '${script}' </dev/null >'${output}' 2>&1; echo $failure\n`);
      const { value } = await statuses.next();
      return { status: Number(value), output: readFileSync(output, "utf8") };
    },

    async close() {
      child.stdin.end();
      await ended;
      scratch.remove();
    },
  };
}
