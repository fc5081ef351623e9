import { Command } from "commander";
import { accessCommand } from "./access.ts";
import { checkCommand } from "./check.ts";
import { checkpointCommand } from "./checkpoint.ts";
import { exportCommand } from "./export.ts";
import { rotateCommand } from "./rotate.ts";
import { verifyCommand } from "./verify.ts";

export function auditCommand(): Command {
  const audit = new Command("audit").description("check that the record is intact, and export evidence");
  for (const command of [
    checkCommand(),
    checkpointCommand(),
    accessCommand(),
    rotateCommand(),
    exportCommand(),
    verifyCommand(),
  ])
    audit.addCommand(command);
  return audit;
}
