// Cases as they live in a repository: one YAML file each.
import { createHash } from "node:crypto";
import { mkdir, readdir, writeFile } from "node:fs/promises";
import { join, resolve } from "node:path";
import { mistakeInBehavior } from "@headwater/analyzer";
import { Case, InputError } from "@headwater/model";
import { caseText } from "@headwater/server/experiment";
import { isFolder } from "../files/find-files.ts";
import { readYamlFile } from "../files/yaml-file.ts";

export interface CaseFile {
  file: string;
  saved: Case;
}

const CheckedCase = Case.superRefine(({ must = [], mustNot = [], messages }, context) => {
  const complain = (message: string, ...path: (string | number)[]): void =>
    context.addIssue({ code: "custom", message, path });
  if (must.length + mustNot.length === 0) complain("A case needs `must` or `mustNot`");
  for (const [list, behaviors] of Object.entries({ must, mustNot }))
    for (const [at, behavior] of behaviors.entries()) {
      const mistake = mistakeInBehavior(behavior);
      if (mistake) complain(mistake, list, at);
    }
  const open = new Map<string | undefined, number>();
  for (const [at, { role, content, calls = [], callId }] of messages.entries()) {
    if (role === "tool" && !open.delete(callId)) complain("Its callId is that of no call before it", "messages", at);
    if (role !== "tool" && open.size > 0) break;
    if (!content && (role !== "assistant" || calls.length === 0)) complain("A message needs content", "messages", at);
    if (calls.some(({ id }) => !id)) complain("Each call needs an id", "messages", at);
    for (const { id } of calls) open.set(id, at);
  }
  for (const at of open.values())
    complain("Each call needs a tool message that answers it, straight after", "messages", at);
});

/** The named files, and the YAML files under the named folders. All are checked before any is run. */
export async function readCases(paths: string[]): Promise<CaseFile[]> {
  const files = new Map<string, string>();
  for (const path of paths) {
    const found = (await isFolder(path)) ? await yamlFilesIn(path) : [path];
    if (found.length === 0) throw new InputError(`${path} holds no .yaml or .yml file.`);
    for (const file of found) files.set(resolve(file), file);
  }
  const cases: CaseFile[] = [];
  for (const file of files.values())
    for (const saved of await readYamlFile(file, CheckedCase)) cases.push({ file, saved });
  return cases;
}

async function yamlFilesIn(folder: string): Promise<string[]> {
  const names = await readdir(folder, { recursive: true }).catch((error: NodeJS.ErrnoException) => {
    throw new InputError(`${folder} cannot be read (${error.code}).`);
  });
  const isHidden = (name: string): boolean => /(?:^|[\\/])(?:\.|node_modules[\\/])/.test(name);
  return names
    .filter((name) => /\.ya?ml$/i.test(name) && !isHidden(name))
    .sort()
    .map((name) => join(folder, name));
}

/** The same decision always gets the same file. One that is there may have been edited, and is left as it is. */
export async function saveCase(folder: string, saved: Case): Promise<{ file: string; isNew: boolean }> {
  const words = [saved.from?.finding, saved.mustNot?.[0].call ?? "answer"].filter(Boolean).join("-");
  const digest = createHash("sha256")
    .update(JSON.stringify([saved.from?.run, saved.from?.event]))
    .digest("hex");
  const file = join(
    folder,
    `${words
      .replace(/[^\w-]+/g, "-")
      .slice(0, 80)
      .toLowerCase()}-${digest.slice(0, 8)}.yaml`,
  );
  const fail = (error: NodeJS.ErrnoException): never => {
    throw new InputError(`${file} cannot be written (${error.code}).`);
  };
  await mkdir(folder, { recursive: true }).catch(fail);
  const text = await caseText(saved);
  const isNew = await writeFile(file, text, { flag: "wx" }).then(
    () => true,
    (error) => error.code !== "EEXIST" && fail(error),
  );
  return { file, isNew };
}
