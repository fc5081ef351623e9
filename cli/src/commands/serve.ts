import { resolve } from "node:path";
import { Command } from "commander";
import { reportFailure } from "../failure.ts";
import {
  DEFAULT_HOST,
  DEFAULT_PORT,
  type LimitOptions,
  limitsOf,
  notEmpty,
  setting,
  wholeNumber,
  withLimits,
} from "../options.ts";
import { welcomeStory } from "../stories/welcome.ts";
import { printStory, tell } from "../terminal/output.ts";

interface ServeOptions extends LimitOptions {
  host: string;
  port: number;
  data: string;
}

export function serveCommand(distDir: string): Command {
  const command = new Command("serve")
    .description("receive traces, and serve the API and the web interface")
    .addOption(setting("--port <port>", "the port; 0 takes a free one", wholeNumber(0, 65_535), DEFAULT_PORT))
    .addOption(setting("--host <host>", "the address to listen on", notEmpty, DEFAULT_HOST))
    .addOption(setting("--data <dir>", "where runs are stored", notEmpty, ".headwater"));
  return withLimits(command, ["requestBytes", "valueBytes", "valueDepth", "events"]).action(
    async (options: ServeOptions) => {
      const { startServer } = await import("@headwater/server");
      const { host, port } = options;
      const dataDir = resolve(options.data);
      const server = await startServer({ host, port, dataDir, distDir, limits: limitsOf(options) });
      const stopped = stopSignal();
      await printStory(welcomeStory(server.url, dataDir)).catch(reportFailure);
      await stopped;
      tell("Stopping: finishing the requests in flight.");
      await server.close();
    },
  );
}

/** One Ctrl-C can arrive twice, from the terminal and from npm. So only a later signal ends the process at once. */
function stopSignal(): Promise<void> {
  const signals = ["SIGINT", "SIGTERM"];
  return new Promise((stopped) => {
    const onSignal = (): void => {
      stopped();
      setTimeout(() => {
        for (const signal of signals) process.off(signal, onSignal);
      }, 1000).unref();
    };
    for (const signal of signals) process.on(signal, onSignal);
  });
}
