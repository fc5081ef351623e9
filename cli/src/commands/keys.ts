import { type ApiKey, checked, InputError, KeyScope, NewKey, ProjectName, plural } from "@headwater/model";
import { Command, Option } from "commander";
import { withKeys } from "../key-keeper.ts";
import { jsonOption, urlOption } from "../options/common.ts";
import { withStorage } from "../options/storage.ts";
import { printJson, printStory, printText, tell } from "../terminal/output.ts";
import { indented, type Line } from "../terminal/story.ts";

interface KeyOptions {
  scope?: KeyScope;
  project?: string;
  json?: boolean;
}

export function keysCommand(): Command {
  const keys = new Command("keys").description("create, list and revoke API keys");
  const subcommand = (name: string, description: string): Command =>
    withStorage(keys.command(name).description(description).addOption(jsonOption()).addOption(urlOption()));

  subcommand("create", "make a key, and print it this once")
    .argument("<name>", "who or what it is for")
    .addOption(new Option("--scope <scope>", "what it allows").choices(KeyScope.options).makeOptionMandatory())
    .option("--project <name>", "its project, which need not exist yet (default: your key's, or `default`)")
    .action((name: string, { scope, project, json }: KeyOptions, command: Command) => {
      const given = checked(NewKey, { name, scope, project }, "key");
      return withKeys(command, async ({ create }, where) => {
        const made = await create(given);
        tell(`Made ${made.scope} key ${made.id} of project ${made.project} in ${where}. It is shown only this once.`);
        await (json ? printJson(made) : printText(`${made.key}\n`));
      });
    });

  subcommand("list", "list keys, without their text")
    .option("--project <name>", "only this project's")
    .action(({ project, json }: KeyOptions, command: Command) => {
      checked(ProjectName.optional(), project, "project");
      return withKeys(command, async ({ list }, where) => {
        const keys = await list(project);
        const heading: Line = { text: `${plural(keys.length, "key")} in ${where}.`, tone: "strong" };
        await (json ? printJson({ keys }) : printStory([[heading], keys.flatMap(keyLines)]));
      });
    });

  subcommand("revoke", "end a key, and the sessions that began with it")
    .argument("<id>", "its id, as `keys list` shows it")
    .action((id: string, { json }: KeyOptions, command: Command) => {
      // A key given by mistake must not travel in a URL, which proxies log.
      if (!/^[0-9a-f]{16}$/.test(id))
        throw new InputError("A key's id is 16 hex digits. `headwater keys list` shows them.");
      return withKeys(command, async ({ revoke }) => {
        const key = await revoke(id);
        await (json ? printJson(key) : printStory([keyLines(key)]));
      });
    });

  return keys;
}

function keyLines({ id, name, project, scope, createdAt, revokedAt }: ApiKey): Line[] {
  const state = revokedAt ? `revoked ${revokedAt}` : `made ${createdAt}`;
  return [{ lead: `${id}  `, text: name }, indented(`${scope}, project ${project}, ${state}`, "quiet")];
}
