const TAKEN_BY_THE_ENGINE: NodeJS.Signals[] = [
  "SIGABRT",
  "SIGBUS",
  "SIGFPE",
  "SIGILL",
  "SIGSEGV",
  "SIGSYS",
  "SIGTRAP",
  "SIGTSTP",
];

/**
 * The embedded engine catches these, and then parks the thread and stops its merges. A process that has crashed would
 * go on passing its health check, and nothing would restart it.
 */
export function restoreCrashSignals(): void {
  const listener = (): void => {};
  // Node gives a signal its default action when the last listener goes.
  for (const signal of TAKEN_BY_THE_ENGINE) process.on(signal, listener).off(signal, listener);
}
