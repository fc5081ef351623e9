import { Command, Option } from "commander";
import { urlOption } from "../options/common.ts";
import { analyzeOptionsOf, type SubjectOptions } from "../subject.ts";

export function mcpCommand(version: string): Command {
  return new Command("mcp")
    .description("answer a coding agent's questions over MCP, on stdin and stdout")
    .addOption(urlOption())
    .addOption(new Option("--failed", "the runs in files had a wrong outcome, though nothing raised an error"))
    .addOption(new Option("--policy <file>", "a YAML policy to hold the runs in files to"))
    .action(async (options: SubjectOptions) => {
      const { createMcpServer } = await import("@headwater/server/mcp");
      const { StdioServerTransport } = await import("@modelcontextprotocol/sdk/server/stdio.js");
      const { serverAndFiles } = await import("../mcp-source.ts");
      const source = serverAndFiles(options.url, await analyzeOptionsOf(options));
      await createMcpServer(source, version).connect(new StdioServerTransport());
    });
}
