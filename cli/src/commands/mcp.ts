import { Review } from "@headwater/model";
import { Command, Option } from "commander";
import { callApi } from "../client.ts";
import { urlOption } from "../options/common.ts";
import { analyzeOptionsOf, type SubjectOptions } from "../subject.ts";

export function mcpCommand(version: string): Command {
  return new Command("mcp")
    .description("answer a coding agent's questions over MCP, on stdin and stdout")
    .addOption(urlOption())
    .addOption(new Option("--failed", "the runs in files had a wrong outcome, though nothing raised an error"))
    .addOption(new Option("--policy <file>", "a YAML policy to hold the runs in files to"))
    .option("--judge", "let the client have the server's judge review a stored run, which costs tokens")
    .action(async (options: SubjectOptions & { judge?: boolean }) => {
      const { createMcpServer } = await import("@headwater/server/mcp");
      const { serveStdio } = await import("@modelcontextprotocol/server/stdio");
      const { serverAndFiles } = await import("../mcp-source.ts");
      const source = serverAndFiles(options.url, await analyzeOptionsOf(options));
      const review = (run: string) =>
        callApi(options.url, {
          path: `runs/${encodeURIComponent(run.toWellFormed())}/review`,
          body: "",
          reply: Review,
        });
      serveStdio(() => createMcpServer(options.judge ? { ...source, review } : source, version));
    });
}
