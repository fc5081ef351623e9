import { tokensIn, withSystemPrompt } from "@headwater/analyzer";
import { plural, spendWords } from "@headwater/model";
import { chatter, runCase } from "@headwater/server/experiment";
import { Command } from "commander";
import { FAILED } from "../failure.ts";
import { writeOut } from "../files/out-file.ts";
import { jsonOption, wholeNumber } from "../options/common.ts";
import { type ReplayFlags, replayEndpointOf, temperatureOption, withReplay } from "../options/replay.ts";
import { readCases } from "../replay/case-files.ts";
import { junitXml, type TimedResult } from "../replay/formats.ts";
import { readPromptFile } from "../replay/prompt-file.ts";
import { caseLines } from "../stories/experiment.ts";
import { printJson, printStory, tell } from "../terminal/output.ts";

interface TestOptions extends ReplayFlags {
  samples: number;
  system?: string;
  temperature?: number;
  junit?: string;
  json?: boolean;
}

export function testCommand(): Command {
  const command = new Command("test")
    .description("run saved cases against a model, and exit with 1 unless all pass; no tool is run")
    .argument("<path...>", "case files, or folders of them")
    .option(
      "--system <file>",
      "a system prompt to use in place of each case's own; documents that were pasted into it are kept",
    )
    .option("--samples <n>", "how many times to ask each case", wholeNumber(1, 200), 5)
    .addOption(temperatureOption())
    .option("--junit <file>", "also write the results there, as JUnit XML")
    .addOption(jsonOption());
  return withReplay(command).action(async (paths: string[], options: TestOptions) => {
    const { samples, temperature, junit, json, replayConcurrency: concurrency } = options;
    const system = options.system === undefined ? undefined : readPromptFile(options.system);
    const cases = await readCases(paths);
    const endpoint = replayEndpointOf(options);
    // Found now, and not after the calls have been paid for.
    if (junit !== undefined) await writeOut(junit, "");
    const inputTokens =
      samples *
      tokensIn(cases.map(({ saved }) => [withSystemPrompt(saved, system, saved.pasted).messages, saved.tools]));
    tell(`Expect about ${spendWords({ calls: samples * cases.length, inputTokens, outputTokens: 0, usd: null })}.`);

    const results: TimedResult[] = [];
    for (const { file, saved } of cases) {
      const startedAt = Date.now();
      const settings = { ...saved.settings, temperature: temperature ?? saved.settings?.temperature };
      const asked = { ...withSystemPrompt(saved, system, saved.pasted), settings };
      const result = await runCase(asked, chatter(endpoint), { model: endpoint.model, samples, concurrency });
      results.push({ file, ...result, seconds: (Date.now() - startedAt) / 1000 });
      if (!json) await printStory([caseLines(result, file)]);
    }
    const passed = results.filter(({ status }) => status === "passed").length;
    if (passed < results.length) process.exitCode = FAILED;
    if (junit !== undefined) await writeOut(junit, junitXml(results));
    if (json) await printJson({ model: endpoint.model, passed, cases: results });
    else
      await printStory([
        [{ text: `${passed} of ${plural(results.length, "case")} passed with ${endpoint.model}.`, tone: "strong" }],
      ]);
  });
}
