import { InputError } from "@headwater/model";
import { ModelError } from "@headwater/server/judge";
import { CommanderError } from "commander";
import { NoAnswerError } from "./client.ts";
import { OutputClosed, OutsideError } from "./errors.ts";
import { commandLine } from "./terminal/command-line.ts";
import { tell } from "./terminal/output.ts";

export const FAILED = 1;
const BAD_INPUT = 2;

/** Says what went wrong and sets the exit status. Only a fault of our own shows a stack trace. */
export function reportFailure(error: unknown): void {
  if (error instanceof OutputClosed) return;
  if (error instanceof CommanderError) {
    if (error.exitCode !== 0) process.exitCode = BAD_INPUT;
  } else if (error instanceof InputError || error instanceof OutsideError || error instanceof ModelError) {
    const advice = ` Start one with \`${commandLine("serve")}\`, or give its address with --url.`;
    tell(`error: ${error.message}${error instanceof NoAnswerError ? advice : ""}`);
    process.exitCode = error instanceof InputError ? BAD_INPUT : FAILED;
  } else {
    tell("error: Headwater met a fault of its own. Please report it with these details:");
    for (const line of String(error instanceof Error ? error.stack : error).split("\n")) tell(line);
    process.exitCode = FAILED;
  }
}
