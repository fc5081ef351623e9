// Loads the built command and, where it would read its arguments, prints what it takes.
import { Command } from "commander";

function* factsOf(command, path) {
  yield path;
  const needed = command.registeredArguments.filter(({ required }) => required).map((_, at) => `#${at + 1}`);
  needed.push(...command.options.filter(({ mandatory }) => mandatory).map(({ long }) => long));
  yield `${path} requires ${needed.sort().join(", ") || "nothing"}`;
  for (const [at, argument] of command.registeredArguments.entries()) yield* valueFacts(`${path} #${at + 1}`, argument);
  for (const option of command.options) {
    const flag = `${path} ${option.long}`;
    if (option.short) yield `${flag} is also ${option.short}`;
    if (option.envVar) yield `${flag} is also $${option.envVar}`;
    yield* option.required || option.optional ? valueFacts(flag, option) : [flag];
  }
  for (const inner of command.commands) yield* factsOf(inner, `${path} ${inner.name()}`);
}

function* valueFacts(path, taker) {
  yield `${path}: ${taker.variadic ? "values" : "value"}`;
  if (taker.defaultValue !== undefined) yield `${path} defaults to ${JSON.stringify(taker.defaultValue)}`;
  for (const choice of choicesOf(taker)) yield `${path}: "${choice}"`;
}

/** A parser made by `oneOf` tells its choices only when it refuses a value. */
function choicesOf({ argChoices, parseArg }) {
  if (argChoices) return argChoices;
  try {
    parseArg?.("?");
    return [];
  } catch ({ message }) {
    return /one of (.+)\.$/.exec(message)?.[1].split(", ") ?? [];
  }
}

Command.prototype.parseAsync = async function () {
  console.log([...factsOf(this, this.name())].join("\n"));
};
await import("../../dist/headwater.js");
