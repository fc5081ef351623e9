import { InputError } from "@headwater/model";
import { destination, type Logger, levels, pino } from "pino";

/** JSON lines on stderr. Only warnings and errors, unless HEADWATER_LOG_LEVEL asks for more. */
export function createLog(): Logger {
  const level = process.env.HEADWATER_LOG_LEVEL || "warn";
  const known = [...Object.keys(levels.values), "silent"];
  if (!known.includes(level)) throw new InputError(`HEADWATER_LOG_LEVEL must be one of ${known.join(", ")}.`);
  // A log on a full disk loses lines, and must not end the process.
  return pino(
    { level },
    destination({ fd: 2, sync: true, maxLength: 2 ** 20 }).on("error", () => {}),
  );
}
