const warned = new Set<string>();

/** Says each thing once, so that a lasting fault cannot flood the host's log. */
export function warnOnce(topic: string, message: string): void {
  if (warned.has(topic)) return;
  warned.add(topic);
  console.warn("%s", `headwater: ${message}`);
}

/** Runs a piece of recording. If it fails, the record is poorer and the agent goes on. */
export function guard<T>(what: string, work: () => T): T | undefined {
  try {
    return work();
  } catch (error) {
    warnOnce(what, `could not record ${what}: ${messageOf(error)}`);
    return undefined;
  }
}

/** Anything can be thrown, even a value that throws when it is read. */
export function messageOf(error: unknown): string {
  try {
    const { message, code } = Object(error);
    return String(message || code || error);
  } catch {
    return "an unreadable error";
  }
}
