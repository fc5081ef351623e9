import { cpSync, existsSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import type { Reader } from "../docs/follow.ts";
import { closedUrl, ROOT, run } from "../support/process.ts";

/** Runs a command that must succeed, and gives its stdout. */
export async function succeed(command, args, options) {
  const { status, stdout, stderr } = await run(command, args, options);
  expect(status, `${command} ${args.join(" ")}\n${stdout}${stderr}`).toBe(0);
  return stdout;
}

/** A repository of the working tree as it stands, so that changes are tested before they are committed. */
export async function freshClone(cwd) {
  const files = await succeed("git", ["ls-files", "-z", "--cached", "--others", "--exclude-standard"], { cwd: ROOT });
  for (const file of files.split("\0")) {
    if (file !== "" && existsSync(join(ROOT, file))) cpSync(join(ROOT, file), join(cwd, file));
  }
  const author = ["-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"];
  for (const args of [["init"], ["add", "."], [...author, "commit", "-m", "snapshot"]])
    await succeed("git", args, { cwd });
  return cwd;
}

export async function pack(destination) {
  await succeed("npm", ["pack", "--silent", "--pack-destination", destination], { cwd: ROOT });
  return destination;
}

/** A new project, and someone in it who has no server yet. */
export async function readerIn(cwd): Promise<Reader> {
  mkdirSync(cwd);
  // Without this, npm would install into any project that it finds further up.
  writeFileSync(join(cwd, "package.json"), "{}");
  const env = { npm_config_prefer_offline: "true", npm_config_audit: "false", npm_config_fund: "false" };
  return { cwd, url: await closedUrl(), path: [], env };
}

/** Gives the folder that holds this Node's `node`. */
export async function installNode(version, cwd) {
  await readerIn(cwd);
  // The package `node` would fetch this one with an install script.
  const build = `node-${process.platform === "darwin" && process.arch === "arm64" ? "bin-" : ""}${process.platform}-${process.arch}`;
  await succeed("npm", ["install", "--prefer-offline", "--no-audit", "--no-fund", `${build}@${version}`], { cwd });
  return join(cwd, "node_modules", build, "bin");
}
