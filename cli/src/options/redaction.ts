import type { RedactionOptions } from "@headwater/collector";
import type { Command, Option } from "commander";
import { readYamlFile } from "../files/yaml-file.ts";
import { notEmpty, oneOf, setting } from "./common.ts";

export interface RedactionFlags {
  redaction?: string;
  storeReasoning: "on" | "off";
}

export const redactionOption = (): Option =>
  setting("--redaction <file>", "YAML that adds to what is redacted, or limits it", notEmpty, undefined);

export function withRedaction(command: Command): Command {
  return command
    .addOption(redactionOption())
    .addOption(setting("--store-reasoning <on|off>", "store a model's private reasoning", oneOf(["on", "off"]), "off"));
}

export async function redactionOf({ redaction, storeReasoning }: RedactionFlags): Promise<RedactionOptions> {
  const { RedactionRules } = await import("@headwater/collector");
  return {
    rules: redaction === undefined ? [] : await readYamlFile(redaction, RedactionRules),
    storeReasoning: storeReasoning === "on",
  };
}
