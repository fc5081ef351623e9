import type { Format } from "../format.ts";
import { claudeCode } from "./claude-code.ts";
import { cline } from "./cline.ts";
import { codex } from "./codex.ts";
import { copilotCli } from "./copilot-cli.ts";
import { cursor } from "./cursor.ts";
import { cursorStream } from "./cursor-stream.ts";
import { geminiCli } from "./gemini-cli.ts";
import { inspect } from "./inspect.ts";
import { miniSweAgent } from "./mini-swe-agent.ts";
import { openHands } from "./openhands.ts";
import { shareGpt } from "./share-gpt.ts";
import { sweAgent } from "./swe-agent.ts";
import { tau2 } from "./tau2.ts";

/** The files of particular agents and benchmarks. */
export const TRANSCRIPTS: Format[] = [
  cursorStream,
  claudeCode,
  codex,
  geminiCli,
  copilotCli,
  cursor,
  cline,
  openHands,
  sweAgent,
  miniSweAgent,
  inspect,
  tau2,
  shareGpt,
];
