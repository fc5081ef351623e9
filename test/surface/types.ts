// What a TypeScript module exports, with every type that can be reached from it.
import { API, SymbolFlags, TypeFlags, TypeFormatFlags } from "typescript/sync";
import { requires } from "./facts.ts";

const SETTINGS = {
  strict: true,
  skipLibCheck: true,
  allowImportingTsExtensions: true,
  noEmit: true,
  target: "es2023",
  module: "preserve",
  types: ["node"],
};

/** `inputs` matches the exported types that users write, and do not only read. */
export function typeFacts(file: string, inputs?: RegExp): string[] {
  const api = new API({ cwd: process.cwd() });
  try {
    const { options } = api.parseJsonConfigFileContent(
      { compilerOptions: SETTINGS, files: [file] },
      { configDirectory: process.cwd() },
    );
    return moduleFacts(api.createProgram([file], options).getProject().checker, file, inputs);
  } finally {
    api.close();
  }
}

function moduleFacts(checker, file: string, inputs?: RegExp): string[] {
  const exported = checker.getExportsOfModule(checker.getSymbolOfSourceFile(file)).map((alias) => {
    const symbol = alias.flags & SymbolFlags.Alias ? checker.getAliasedSymbol(alias) : alias;
    const isType = symbol.flags & SymbolFlags.Type;
    const type = isType ? checker.getDeclaredTypeOfSymbol(symbol) : checker.getTypeOfSymbol(symbol);
    return {
      name: alias.name,
      symbol,
      type,
      sort: symbol.flags & SymbolFlags.Class ? "class" : isType ? "type" : "value",
    };
  });
  const text = (type): string => checker.typeToString(type, undefined, TypeFormatFlags.NoTruncation);
  const open = new Set();

  /** Only exported names appear, since the others are free to change. */
  function reference(path: string, type, isInput: boolean): string[] {
    const named = exported.find(
      (one) => one.sort !== "value" && (one.type === type || one.symbol === type.getSymbol()),
    );
    if (named) return [`${path}: ${named.type === type ? named.name : text(type)}`];
    return shape(path, type, isInput);
  }

  function shape(path: string, type, isInput: boolean): string[] {
    if (type.isErrorType()) throw new Error(`The type of ${path} could not be resolved.`);
    if (type.isUnionType()) return unionFacts(path, type, isInput);
    if (!type.isObjectType() && !type.isIntersectionType()) return [`${path}: ${text(type)}`];
    if (checker.isArrayType(type)) return reference(`${path}[]`, checker.getTypeArguments(type)[0], isInput);
    const symbol = type.getSymbol();
    if (symbol?.name === "Promise") return reference(`${path}.then`, checker.getTypeArguments(type)[0], isInput);
    if (checker.isTupleType(type) || isForeign(symbol)) return [`${path}: ${text(type)}`];
    if (open.has(type)) return [`${path}: recursive`];
    open.add(type);
    const facts = [...callFacts(path, type, isInput), ...memberFacts(path, type, isInput)];
    open.delete(type);
    return facts.length > 0 ? facts : [`${path}: object`];
  }

  function unionFacts(path: string, type, isInput: boolean): string[] {
    const isOptional = path.endsWith("?");
    const members = type.getTypes().filter(({ flags }) => !(isOptional && flags & TypeFlags.Undefined));
    const labels = members.map(text);
    if (labels.includes("Json[]")) return [`${path}: JSON`];
    const isBoolean = (label: string): boolean => /^(true|false)$/.test(label);
    const takesBoth = labels.filter(isBoolean).length === 2;
    return members.flatMap((member, at) =>
      takesBoth && isBoolean(labels[at]) ? [`${path}: boolean`] : reference(path, member, isInput),
    );
  }

  function callFacts(path: string, type, isInput: boolean): string[] {
    return type.getCallSignatures().flatMap((signature) => {
      const parameters = signature.getParameters().map((parameter, at, all) => {
        const isRest = signature.hasRestParameter && at === all.length - 1;
        const isOptional = !isRest && checker.isOptionalParameter(parameter.declarations[0].resolve());
        return {
          label: `${isRest ? "..." : ""}#${at + 1}`,
          isRest,
          isOptional,
          type: checker.getTypeOfSymbol(parameter),
        };
      });
      const needed = parameters.filter(({ isRest, isOptional }) => !isRest && !isOptional).map(({ label }) => label);
      return [
        ...(isInput ? [] : [requires(`${path}()`, needed)]),
        ...signature.getTypeParameters().flatMap((generic) => {
          const bound = checker.getConstraintOfTypeParameter(generic);
          return bound ? reference(`${path}<${text(generic)}>`, bound, true) : [];
        }),
        ...parameters.flatMap(({ label, isOptional, type }) =>
          reference(`${path}(${label})${isOptional ? "?" : ""}`, type, !isInput),
        ),
        ...reference(`${path}()`, signature.getReturnType(), isInput),
      ];
    });
  }

  function memberFacts(path: string, type, isInput: boolean): string[] {
    const members = type.getProperties();
    const isOptional = ({ flags }): boolean => Boolean(flags & SymbolFlags.Optional);
    const needed = members.filter((member) => !isOptional(member)).map(({ name }) => name);
    return [
      ...(isInput && members.length > 0 ? [requires(path, needed)] : []),
      ...members.flatMap((member) =>
        reference(`${path}.${member.name}${isOptional(member) ? "?" : ""}`, checker.getTypeOfSymbol(member), isInput),
      ),
      ...type.getIndexInfos().flatMap(({ valueType }) => reference(`${path}.*`, valueType, isInput)),
    ];
  }

  return exported.flatMap(({ name, type, sort }) => [
    `${name} is an exported ${sort}`,
    ...shape(name, type, inputs?.test(name) ?? false),
  ]);
}

/** A class or interface of the language's, or of a dependency's. */
function isForeign(symbol): boolean {
  const isNamed = symbol?.flags & (SymbolFlags.Class | SymbolFlags.Interface);
  return Boolean(isNamed) && symbol.declarations.some(({ path }) => /node_modules|\/lib\.[\w.]+\.d\.ts$/.test(path));
}
