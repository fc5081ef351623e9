import { showStatus, tell } from "./output.ts";

const LOG_EVERY_MS = 3000;

/** On a terminal, one line that changes. In a log, a line every few seconds, and none for a short job. */
export function startProgress(): (message: string) => void {
  if (process.stderr.isTTY && process.env.TERM !== "dumb") return showStatus;
  let lastAt = Date.now();
  return (message) => {
    if (Date.now() - lastAt < LOG_EVERY_MS) return;
    lastAt = Date.now();
    tell(message);
  };
}
