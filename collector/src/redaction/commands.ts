// Passwords on command lines, where only the program says what an option means.
import { type Find, matchAt, type Rule, WORD_START } from "./rule.ts";
import { isGiven } from "./secret-names.ts";
import { behind, upTo, valueAt } from "./values.ts";

const ARGUMENT = String.raw`[^\s-]\S{0,200} `;
const OPTIONS = String.raw`(?:-\S{1,40} ){0,4}`;

/** A program, what stands before the secret among its arguments, and what the argument holds around it. */
const COMMANDS: [program: string, lead: string, prefix?: RegExp, suffix?: RegExp][] = [
  ["mysql[a-z]{0,6}|mariadb(?:-[a-z]{4,6})?|7z[az]?|unrar", " -p(?=\\S)"],
  ["sshpass", "^ -p ?"],
  ["(?:docker|podman|buildah|skopeo|nerdctl|oras|registry|az|oc|cf) login|mongo[a-z]{0,7}|cqlsh|cypher-shell", " -p ?"],
  ["redis-cli|valkey-cli", " -a "],
  ["sqlcmd|mosquitto_[ps]ub|ipmitool|unzip|zip", " -P "],
  ["ldap(?:search|add|modify|delete|whoami|passwd)", " -w "],
  ["curl", " (?:-[sSLkfiv]{0,5}[uU] ?|--(?:proxy-)?user[ =])", /^[^:\s]{0,200}:/],
  ["curl", " -b ", /^(?=[\w.-]{1,200}=)/],
  ["smbclient|rpcclient", " (?:-U ?|--user[ =])", /^[^%\s]{0,200}%/],
  ["openssl", " -pass(?:in|out|word)? ", /^pass:/],
  ["openssl", " -k "],
  ["sqlplus|expdp|impdp", `^ ${OPTIONS}\\w{1,60}/`, /^/, /@/],
  [
    "htpasswd",
    `^ -[a-zA-Z]{0,4}(?:nb|bn)[a-zA-Z]{0,4} ${ARGUMENT}|^ -[a-mo-zA-Z]{0,4}b[a-mo-zA-Z]{0,4} ${OPTIONS}${ARGUMENT}${ARGUMENT}`,
  ],
  ["rabbitmqctl", ` (?:add_user|change_password) ${ARGUMENT}`],
  ["mysqladmin", " password "],
  ["net user", `^ ${ARGUMENT}(?!/)`],
  ["vault login", "^ (?!-)"],
  ["ConvertTo-SecureString", "^ (?:-String )?(?!-)"],
  ["gh secret set", " (?:-b|--body)[ =]"],
  ["keyvault secret set|ssm put-parameter", " --value[ =]"],
  ["create secret generic", String.raw` --from-literal[ =][\w.-]{1,100}=`],
  ["create secret generic", ` --from-literal[ =](?=["'])`, /^[\w.-]{1,100}=/],
];
const PROGRAMS = [...new Set(COMMANDS.map(([program]) => program))].join("|");
const PROGRAM = new RegExp(String.raw`(?<program>${PROGRAMS})(?:\.exe)?(?= )`, "g");
const AT_WORD_START = new RegExp(WORD_START, "y");
/** A command ends with its line, unless that is continued, or where the next starts. */
const ARGUMENTS = /(?:\\\r?\n|(?! (?:&&|\|\|?) |; )[^\n]){0,999}/y;
const READERS = COMMANDS.map(([program, lead, prefix = /^/, suffix = /$/]) => ({
  program: new RegExp(`^(?:${program})$`),
  lead: new RegExp(lead, "g"),
  prefix,
  suffix,
}));

export const commandPasswords: Rule = {
  knownBy: "place",
  hint: `-(?<=[ "]-)[a-z-]|sqlplus |(?:ex|im)pdp |rabbitmqctl |mysqladmin |net user |vault login |SecureString`,
  *find(text) {
    let done = 0;
    const readTo = new Map<string, number>();
    for (const { 0: name, 1: program, index } of text.matchAll(PROGRAM)) {
      if (index < Math.max(done, readTo.get(program) ?? 0) || !matchAt(AT_WORD_START, text, index)) continue;
      const offset = index + name.length;
      const rest = matchAt(ARGUMENTS, text, offset)?.[0] ?? "";
      readTo.set(program, offset + rest.length);
      const finds = READERS.filter((reader) => reader.program.test(program)).flatMap(({ lead, prefix, suffix }) =>
        Array.from(rest.matchAll(lead)).flatMap(({ 0: passed, index }) => {
          const argument = valueAt(rest, index + passed.length);
          const found = argument && behind(prefix, argument);
          return found ? upTo(suffix, found) : [];
        }),
      );
      for (const { start, end, value } of finds.sort((a, b) => a.start - b.start)) {
        if (offset + start < done || !isGiven(value) || /^--?[a-z-]{1,30}$/.test(value)) continue;
        done = offset + end;
        yield { start: offset + start, end: done, value };
      }
    }
  },
};

const PIPED =
  /\b(?:echo(?: -n)?|printf(?: ["']?%s(?:\\n)?["']?)?) (?=\S[^\n]{0,200}? ?\| ?(?:sudo -S|(?:sudo )?(?<user>chpasswd)|[^\n|]{0,200}(?:--password-stdin|--with-token|passwd --stdin|secret (?:create|set|put))))/g;

export const pipedPasswords: Rule = {
  knownBy: "place",
  hint: String.raw`\| ?(?:sudo|chpasswd)|-(?:-?stdin|-with-token)|secret (?:create|set|put)`,
  *find(text): Iterable<Find> {
    let done = 0;
    for (const { 0: lead, index, groups } of text.matchAll(PIPED)) {
      const echoed = index < done ? undefined : valueAt(text, index + lead.length);
      if (!echoed) continue;
      done = echoed.end;
      const found = groups?.user ? behind(/^[^:]{1,60}:/, echoed) : echoed;
      if (found && isGiven(found.value)) yield found;
    }
  },
};
