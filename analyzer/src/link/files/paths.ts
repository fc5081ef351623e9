// Paths as an agent wrote them, on whatever system it ran. The analyzer's own system has no say.

const WINDOWS = /^(?:[a-z]:[\\/]|\\\\)/i;

/** It does not depend on the working directory. */
export const isRooted = (path: string): boolean => /^[/~$]/.test(path) || WINDOWS.test(path);

/** Without `.` and `..`, as far as they can be resolved. An empty folder is one that we do not know. */
export function inFolder(folder: string, path: string): string {
  const whole = folder === "" || isRooted(path) ? path : `${folder}/${path}`;
  if (whole.includes("://")) return whole;
  const isWindows = WINDOWS.test(whole);
  const [root] = /^(?:\\\\|\/)?/.exec(whole) ?? [""];
  const parts: string[] = [];
  for (const part of whole.slice(root.length).split(isWindows ? /[\\/]/ : "/")) {
    if (part === ".." && parts.length > 0 && parts.at(-1) !== "..") parts.pop();
    else if (part !== "" && part !== ".") parts.push(part);
  }
  return root + parts.join(isWindows ? "\\" : "/") || ".";
}

export const nameOfFile = (path: string): string =>
  path.slice(Math.max(path.lastIndexOf("/"), path.lastIndexOf("\\")) + 1);

/** Whether `end` is the path, or its last parts. */
export function endsIn(path: string, end: string): boolean {
  const [whole, last] = [path, end].map((one) => one.replaceAll("\\", "/"));
  return whole === last || (!isRooted(end) && whole.endsWith(`/${last}`));
}

/** The paths of the files among some resources. */
export const pathsOf = (resources: { id: string }[] = []): string[] =>
  resources.flatMap(({ id }) => (id.startsWith("file:") ? id.slice(5) : []));
