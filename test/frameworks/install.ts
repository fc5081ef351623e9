// Runs once before the tests: installs the frameworks, and checks the examples with the tools that need them.
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { ROOT } from "../support/process.ts";

function run(folder, command, ...args) {
  execFileSync(command, args, { cwd: join(ROOT, folder), stdio: "inherit" });
}

const PYTHON = "examples/frameworks/python";

export function installPython(venv, requirements) {
  const quickly = ["--quiet", "--no-compile", "--disable-pip-version-check"];
  run(PYTHON, "python3", "-m", "venv", venv);
  run(PYTHON, `${venv}/bin/pip`, "install", ...quickly, "-r", requirements, "-e", join(ROOT, "sdk/python"));
}

export function setup() {
  const typescript = "examples/frameworks/typescript";
  run("sdk", "npm", "run", "--silent", "prepack");
  run(typescript, "npm", "ci", "--prefer-offline", "--ignore-scripts");
  run(typescript, join(ROOT, "node_modules/.bin/tsc"));

  installPython(".venv", "requirements.txt");
  run(PYTHON, ".venv/bin/ruff", "check", "--no-cache");
  run(PYTHON, ".venv/bin/ruff", "format", "--check", "--no-cache");
}
