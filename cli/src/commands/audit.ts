import { existsSync, statSync } from "node:fs";
import { acknowledgementWords, KnownBreak } from "@headwater/audit";
import { InputError, isoTime, timeRange } from "@headwater/model";
import { Command, Option } from "commander";
import { z } from "zod";
import { readCheckpoint, readPinnedKey } from "../audit/checkpoint-file.ts";
import { extractStamps } from "../audit/extract-stamps.ts";
import { askServer, callApi, download } from "../client.ts";
import { readCertificates } from "../files/certificate-file.ts";
import { writeOut } from "../files/out-file.ts";
import { readText } from "../files/text-file.ts";
import { jsonOption, type ServerFlags, urlOption, wholeNumber } from "../options/common.ts";
import { pinnedAuthorityOption } from "../options/time-stamps.ts";
import { accessStory } from "../stories/access-log.ts";
import { auditCheckStory } from "../stories/audit-check.ts";
import { auditVerifyStory } from "../stories/audit-verify.ts";
import { show } from "../subject.ts";
import { commandLine } from "../terminal/command-line.ts";
import { printText, tell } from "../terminal/output.ts";

interface VerifyFlags {
  key?: string[];
  tsaCert?: string[];
  existedBy?: string;
  json?: boolean;
}

export function auditCommand(): Command {
  const audit = new Command("audit").description("check that the record is intact, and export evidence");

  audit
    .command("check")
    .description("check every record against its seal, and every seal and time stamp against the log")
    .option("--checkpoint <file...>", "checkpoints made earlier, which the log must still hold")
    .addOption(pinnedAuthorityOption())
    .addOption(urlOption())
    .addOption(jsonOption())
    .action(
      async ({
        url,
        json,
        checkpoint = [],
        tsaCert = [],
      }: ServerFlags & { checkpoint?: string[]; tsaCert?: string[] }) => {
        const { checkStore } = await import("../audit/check-store.ts");
        const kept = checkpoint.map((file) => readCheckpoint(readText(file), file));
        const result = await checkStore(url, kept, tsaCert.flatMap(readCertificates));
        await show(result, () => auditCheckStory(result), { json });
        if (!result.intact) process.exitCode = 1;
      },
    );

  audit
    .command("checkpoint")
    .description("sign the log as it stands; kept elsewhere, that later proves that history was not rewritten")
    .option("--out <file>", "a new file to write it to; by default, to standard output")
    .addOption(urlOption())
    .action(async ({ url, out }: { url: string; out?: string }) => {
      if (out !== undefined && existsSync(out) && statSync(out).size > 0)
        throw new InputError(`${out} exists. Name a new file: only an earlier checkpoint can expose a later rewrite.`);
      const signed = await askServer(url)("checkpoint", {});
      const text = `${JSON.stringify(signed, null, 2)}\n`;
      const { project, size, key } = readCheckpoint(text, "The server's checkpoint");
      await writeOut(out, text);
      tell(`The log of project ${project} has length ${size}, under the key ${key}.`);
      tell("Keep this checkpoint where the server's operators cannot change it.");
    });

  audit
    .command("access")
    .description("who exported, erased or changed what, newest first")
    .option("--limit <n>", "how many entries", wholeNumber(1, 1000), 50)
    .option("--before <entry>", "only those before that place in the log", wholeNumber(0))
    .addOption(jsonOption())
    .addOption(urlOption())
    .action(async ({ url, json, ...query }: ServerFlags & { limit: number; before?: number }) => {
      const page = await askServer(url)("accessLog", query);
      await show(page, () => accessStory(page), { json });
    });

  audit
    .command("rotate")
    .description("hand the log over to a new signing key, and print that key")
    .addOption(urlOption())
    .action(async ({ url }: { url: string }) => {
      const { key } = await callApi(url, { path: "audit/rotate", body: "", reply: z.object({ key: z.hex() }) });
      tell("The old key has named this one as its successor. Earlier seals stay valid.");
      await printText(`${key}\n`);
    });

  audit
    .command("acknowledge")
    .description("put a hole or a fork in the log on record, so that exports and time stamps go on")
    .requiredOption("--reason <text>", "what is known of it; this is never erased, and bundles of earlier runs show it")
    .addOption(urlOption())
    .action(async ({ url, reason }: { url: string; reason: string }) => {
      const reply = z.object({ acknowledged: KnownBreak.nullable() });
      const body = JSON.stringify({ reason });
      const { acknowledged } = await callApi(url, { path: "audit/acknowledge", body, reply });
      if (!acknowledged) return tell("The log's chain has no new break, so nothing was added.");
      await printText(`${acknowledgementWords(acknowledged)}\n`);
      tell(
        "Exports and time stamps now check the log from that entry on. `headwater audit check` still reports the break.",
      );
    });

  audit
    .command("export")
    .description("write a run's records, their seals and the why report as one signed file")
    .argument("<run>", "a run's id, one of its trace ids, or the start of a UUID or hex id")
    .option("--event <effect>", "explain only this step: its number, name or id (default: every effect)")
    .option("--out <file>", "where to write it; by default, to standard output")
    .addOption(new Option("--format <format>", "by default, html if the file's name ends so").choices(["json", "html"]))
    .addOption(urlOption())
    .action(
      async (
        run: string,
        { url, out, event, format }: { url: string; out?: string; event?: string; format?: string },
      ) => {
        const query = new URLSearchParams({ format: format ?? (/\.html?$/i.test(out ?? "") ? "html" : "json") });
        if (event !== undefined) query.set("event", event);
        const path = `runs/${encodeURIComponent(run.toWellFormed())}/bundle?${query}`;
        await writeOut(out, await download(url, path));
        if (event !== undefined)
          tell(
            "The bundle holds every record of the run. From a part, nobody could recompute the report or rule out omissions.",
          );
        if (out !== undefined) tell(`Anyone can check it, with no server: ${commandLine("audit", ["verify", out])}`);
      },
    );

  audit
    .command("verify")
    .description("check a bundle, with no server")
    .argument("<file>", "what `headwater audit export` wrote, as JSON or HTML")
    .option("--key <key...>", "public keys that you trust: each in hex, or a file that holds one, or a checkpoint")
    .addOption(pinnedAuthorityOption())
    .option("--existed-by <time>", "fail unless every record was time-stamped by then, such as 2026-05-20 14:30 (UTC)")
    .addOption(jsonOption())
    .action(async (file: string, { key = [], tsaCert = [], existedBy, json }: VerifyFlags) => {
      if (existedBy !== undefined && tsaCert.length === 0)
        throw new InputError("--existed-by needs --tsa-cert, since anyone can make a time stamp.");
      const { verifyBundle } = await import("../audit/verify-bundle.ts");
      const { until } = timeRange({ until: existedBy }, Date.now());
      const demands = {
        certificates: tsaCert.flatMap(readCertificates),
        existedBy: until === undefined ? undefined : isoTime(`${until}`),
      };
      const pinned = key.map(readPinnedKey);
      const result = verifyBundle(readText(file), file, pinned, demands);
      await show(result, () => auditVerifyStory(result), { json });
      if (!result.verified) process.exitCode = 1;
    });

  audit
    .command("stamps")
    .description("take the time stamps out of a bundle, and print the OpenSSL command that checks each")
    .argument("<file>", "what `headwater audit export` wrote, as JSON or HTML")
    .requiredOption("--out <folder>", "where to write each token, the bytes that it stamps, and its checkpoint")
    .action(async (file: string, { out }: { out: string }) => {
      const commands = await extractStamps(readText(file), file, out);
      tell("Nothing was checked. OpenSSL checks the tokens, and `headwater audit verify` that they cover the records.");
      await printText(`${commands.join("\n")}\n`);
    });

  return audit;
}
