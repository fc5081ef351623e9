import { isHandshake, plural } from "@headwater/model";
import type { FileRun, Listener } from "./read-runs.ts";

/** Leaves out MCP handshakes, unless there is nothing else. */
export async function* withoutHandshakes(runs: AsyncIterable<FileRun>, { tell }: Listener): AsyncGenerator<FileRun> {
  const handshakes: FileRun[] = [];
  let others = 0;
  for await (const run of runs) {
    if (isHandshake(run.records)) handshakes.push(run);
    else {
      others++;
      yield run;
    }
  }
  if (others === 0) yield* handshakes;
  else if (handshakes.length > 0) tell(`note: left out ${plural(handshakes.length, "MCP handshake")}.`);
}
