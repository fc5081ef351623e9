import { WITHHELD } from "@headwater/model";
import fc from "fast-check";
import { expect, test } from "vitest";
import { noise, redactorWith, TOKEN } from "../testing/secrets.ts";

const { text, conceal } = redactorWith();
const json = JSON.stringify;
const shown = (redacted) => redacted.replace(TOKEN, "§");
const SECRET = noise(28);

const NAMES = [
  ...["AZURE_OPENAI_KEY", "RABBITMQ_DEFAULT_PASS", "DB_PASSWORD_PROD", "API_KEY_2", "API_KEY2", "SLACK_TOKEN_ACME"],
  ...["ADMIN_KEY", "API_KEY", "HASH_KEY", "JUDGE_KEY", "SECRET", "SIGNING_SECRETS"].map((name) => `HEADWATER_${name}`),
  ...["passwordConfirmation", "apiKeyProd", "client_secret_2", "license_key", "secretValue", "JSESSIONID"],
].flatMap((name) => [`${name}=§`, `  ${name}: §\n`, json({ [name]: "§" })]);

const COMMANDS = [
  "mysql -u root -p§ shop",
  "cd /srv && mariadb-dump \\\n  -p§ shop | gzip",
  "sshpass -p § ssh -p 2222 kim@host",
  'docker login -u kim -p "§" registry.example',
  "echo § | docker login --password-stdin",
  "echo 'kim:§' | sudo chpasswd",
  "redis-cli -a § get a",
  "sqlcmd -S db -U sa -P '§'",
  "ldapsearch -x -D cn=admin -w § uid=kim",
  "curl -u kim:§ https://shop.example",
  "smbclient //host/share -U kim%§",
  "openssl rsa -passin pass:§ -in a.pem",
  "keytool -list -storepass §",
  "htpasswd -bc users kim §",
  "sqlplus -s app/§@db",
  "rabbitmqctl add_user kim §",
  "aws configure set aws_secret_access_key §",
  "aws secretsmanager put-secret-value --secret-id db --secret-string '§'",
  "az keyvault secret set --name db --value §",
  "gh secret set DEPLOY --body §",
  "kubectl create secret generic a --from-literal=one=§ --from-literal='two=§'",
  'ConvertTo-SecureString "§" -AsPlainText',
  json(["docker", "login", "--password", "§"]),
  json({ args: ["redis-cli", "-a", "§"] }),
];
const SQL_AND_ADDRESSES = [
  "CREATE USER kim IDENTIFIED BY '§';",
  "alter user kim with password '§';",
  "INSERT INTO users (name, `password`, at) VALUES ('O''Neil', '§', now()), ('lee', '§', NULL);",
  "SET PASSWORD FOR 'kim'@'%' = '§';",
  "UPDATE users SET password = '§' WHERE id = 7",
  "kim:§@unix(/tmp/db.sock)/shop",
  "jdbc:oracle:thin:kim/§@db:1521/shop",
  "https://§:x-oauth-basic@git.example/a.git",
  "https://cdn.example/a?Expires=1767225600&Signature=§&Key-Pair-Id=K2",
  "https://fn.example/api/run?code=§",
];
const FILES = [
  "kind: Secret\ndata:\n  a: §\n  # b\n  b.txt: |\n    §\ntype: Opaque\n---\nkind: ConfigMap\ndata:\n  a: b2c3d4\n",
  json({ data: { a: "§" }, kind: "Secret", metadata: { name: "shop" } }),
  '        - name: API_TOKEN\n          value: "§"\n        - name: PORT\n          value: "8080"',
  json({ auths: { "registry.example": { auth: "§" } } }),
  "machine a.example login kim password §\n",
  "FROM node\nENV API_KEY §\nARG DB_PASSWORD=§\n",
  "DB_PASSWORD=$" + "{DB_PASSWORD:-§}",
  "password: |\n  §\nuser: kim",
  "*:5432:*:kim:§",
  "<wsse:Password Type='text'>§</wsse:Password>",
  '<add key="ApiKey" value="§" />',
  'source.setPassword("§");',
  'const password: string = "§";',
  "    db_password: str = '§'",
  json({ credentials: { user: "kim", code: "§" } }),
];
const BROWSERS = [
  "Set-Cookie: §\n",
  json([{ name: "a", value: "§", sameSite: "Lax" }]),
  json({ cookies: { a: "§" } }),
  json({ fields: [{ name: "Password", type: "textbox", ref: "e5", value: "§" }] }),
  json({ action: "type", selector: "#login-password", text: "§" }),
  'page.fill("#password", "§")',
  "page.get_by_label('Password').fill('§')",
  '- textbox "Password" [active] [ref=e5]: §',
  '<input value="§" type="password">',
];
const SECRET_MANAGERS = [
  json({ Name: "db", SecretString: json({ username: "kim", host: "db.example", mailer: "§" }) }),
  "{'Name': 'db', 'SecretString': '§'}",
  json({ Parameter: { Value: "§", Type: "SecureString" } }),
  json({ request_id: "1", lease_duration: 60, data: { a: "§" } }),
  json({ name: "projects/a/secrets/b/versions/1", payload: { data: "§", dataCrc32c: "123456789" } }),
  json({ id: "https://a.vault.azure.net/secrets/b", value: "§" }),
  json({ fields: [{ id: "a", type: "CONCEALED", value: "§" }] }),
  json({ DB_PASSWORD: { raw: "§", computed: "§" } }),
];

const TABLES = [
  "user,password\nbob,§\nkim,§\n\nbob,welcome1",
  '\ufeffPassword;Name\r\n§;"Lee; Kim"\r\nshort;row;here\r\n§;Bob\r\n',
  '"name","API Key"\n"Lee, Kim","§"\n',
  "id\tdb_password\tnote\n1\t§\t\n",
  "user, password\nbob, §",
  "name,value\npassword,§\nhost,db-01.example",
  "+----+----------+\n| id | password |\n+----+----------+\n|  1 | § |\n+----+----------+",
  "     1\tpassword,user\n     2\t§,bob",
  "Accounts:\n\n| User | **Password** |\n|---|:-:|\n| bob | `§` |\n| kim | Not set |\n| a \\| b | § |",
  " id | password | name\n----+----------+-----\n  1 | § | bob\n(1 row)",
  "| Field | Value |\n|---|---|\n| **Password** | § |\n| Room | B-1207 |",
  json([
    ["user", "password"],
    ["bob1234", "§"],
  ]),
  json({ columns: ["password", "id"], rows: [["§", "A-1207"]] }),
  json({
    headers: [
      ["Authorization", "§"],
      ["X-B3-TraceId", "80f198ee56343ba8"],
      ["X-Api-Key", "§"],
    ],
  }),
  "[(b'authorization', b'Token §'), ('accept', 'text/html')]",
];
const SENTENCES = [
  "Password for bob: §",
  "The password of the user kim@example.com: **§**",
  "The temporary password has been reset to §.",
  "I changed Kim's password to `§`, as asked",
  "Your password is now §",
  ...["Passwort", "Contraseña", "Mot de passe ", "Senha", "Wachtwoord", "Hasło", "Пароль"].map((word) => `${word}: §`),
  "Das Kennwort für Kim lautet §.",
  "Votre mot de passe est §",
  "您的密码是§，请登录",
  "パスワード：§です",
  json({ contraseña: "§", 비밀번호: "§" }),
];
const SHORT_KEYS = [
  ...["AZURE_OPENAI_KEY", "ACME_KEY", "GITHUB_TOKEN", "REDISCLI_AUTH", "PROXY_AUTH"].map((name) => `${name}=§`),
  json({ auths: { "registry.example": { auth: "§" } } }),
  "npm config set //registry.example/:_authToken §",
  "yarn config set npmAuthToken '§'",
  "git config --global github.password §",
];

test.each([TABLES, SENTENCES, SHORT_KEYS].flat())("a short secret in %j", (form) => {
  const [given, kept] = ["k7QmPx2vTb9wRz", conceal("k7QmPx2vTb9wRz")].map((value) => form.replaceAll("§", value));
  const inAscii = (value) =>
    json([value]).replace(/[^ -~]/g, (one) => `\\u${one.charCodeAt(0).toString(16).padStart(4, "0")}`);
  expect(text(given)).toBe(kept);
  expect(JSON.parse(text(inAscii(given)))).toEqual([kept]);
  expect(text(kept)).toBe(kept);
});

test.each([NAMES, COMMANDS, SQL_AND_ADDRESSES, FILES, BROWSERS, SECRET_MANAGERS].flat())("%j", (form) => {
  const secret = form.startsWith("Set-Cookie") ? `a="${SECRET}"; Secure` : SECRET;
  const [given, kept] = [secret, conceal(secret)].map((value) => form.replaceAll("§", value));
  expect(text(given)).toBe(kept);
  expect(text(json([json({ said: given })]))).toBe(json([json({ said: kept })]));
  expect(text(kept)).toBe(kept);
});

test("a variable's value is concealed whole, whatever it opens with", () => {
  for (let code = 33; code < 127; code++) {
    const password = String.fromCharCode(code) + noise(20, `${code}`);
    for (const form of ["DB_PASSWORD=§\nPORT=1", "env AWS_SECRET_ACCESS_KEY=§ aws s3 ls", json({ password: "§" })]) {
      const given = form.replace("§", () => (form[0] === "{" ? json(password).slice(1, -1) : password));
      expect(text(given), given).not.toContain(password.slice(1, 7));
    }
  }
});

test.each([
  ["db:\n  password: swordfish\n", "db:\n  password: §\n"],
  ["passphrase = correct horse battery staple\n", "passphrase = §\n"],
  ["DB_PASSWORD=Summer(2024)", "DB_PASSWORD=§"],
  [`s3://kim:${noise(9)}/${noise(20)}@bucket/a`, "s3://kim:§@bucket/a"],
  [`Card ${"4242 ".repeat(4)}exp 04/29, CVV 123.`, "Card § exp 04/29, CVV §."],
  [Array(4).fill("4242").join("\u00a0"), "§"],
  [`${"4242".repeat(4)}, 04/29, 123`, "§, 04/29, §"],
  [json({ number: "378282246310005", cvc: 1234, exp_year: 2029 }), json({ number: "§", cvc: "§", exp_year: 2029 })],
  [Array(4).fill("4242").join("."), "§"],
  [json({ card: { code: "545" }, error: { code: 404 } }), json({ card: { code: "§" }, error: { code: 404 } })],
  [json({ number: "4242".repeat(4), code: 545 }), json({ number: "§", code: "§" })],
  ["card.code=545", "card.code=§"],
  ["name,password,cvv,ssn\nKim,swordfish,545,219099999", "name,password,cvv,ssn\nKim,§,§,§"],
  ["Password for bob: kwzrQTXmbvhdLP, not adminPassword", "Password for bob: §, not adminPassword"],
  ["REDISCLI_AUTH=swordfish", "REDISCLI_AUTH=§"],
  ["My SSN is 078-05-1120, hers 219099999", "My SSN is §, hers 219099999"],
  ["Passport number: X1234567, NI AB 12 34 56 C, 11010519491231002X", "Passport number: §, NI §, §"],
  [json({ national_id: "12345678Z", passport: "valid" }), json({ national_id: "§", passport: "valid" })],
  [json({ passport: { number: "X1234567", country: "AT" } }), json({ passport: { number: "§", country: "AT" } })],
  [`Sign in with ${SECRET}, as in PASSWORD=${SECRET}`, "Sign in with §, as in PASSWORD=§"],
  ["POSTGRES_PASSWORD=postgres\nimage: postgres", "POSTGRES_PASSWORD=§\nimage: postgres"],
])("%j becomes %j", (given, kept) => expect(shown(text(given))).toBe(kept));

test.each([
  `API_KEY_FILE=/run/secrets/a1 API_KEY_ID=${noise(20)} PUBLIC_KEY=${noise(40)} SORT_KEY=created_at_2024_desc`,
  'DB_PASSWORD = os.environ["DB_PASSWORD"]\nAPI_KEY=os.getenv("API_KEY")\nSECRET=$(openssl rand -hex 32)',
  "class Login:\n    password: str\n    new_password: Optional[str]\n    password = hashed_password\n",
  "connect(\n    password=password,\n    api_key=key,\n)",
  "password: z.string().min(6),\nconst apiKey = r.readInt16();\nkey_password=certs[0][2],",
  "It was identified as 'time', and identified by 'Kim'. Passport 2025-03-04",
  json({ type: "password_changed", text: "Done", lease_duration: 12, data: { flat: "A-1207" } }),
  "headers.set('Authorization', `Basic $" + "{login}`);\npassword: <db password>",
  "if (password==other1) return;",
  "    password: The password of the account\n",
  "mysql -p shop; docker run -p 80:80 a; ssh -p 22 a; curl -u $USER:$PASSWORD a; zip -r a.zip b",
  "docker login --password-stdin -u kim",
  json({ pass: true, second_pass: "skipped", password_changed_at: "2025-03-04T10:00:00Z", token_type: "Bearer" }),
  json({ secrets: ["shop-database-2024-primary"], credentials: { client_id: noise(24) } }),
  json({ type: "password_reset", text: "We have sent you a link" }),
  json({ event: "login", field: "password", message: "Too short" }),
  "order 4000000000006, at 1700000000000004, 2025-03-04, 555-010-1234, ORD-123-45-6789, 6000000000000000007",
  "The password was reset to the default. Set the password to expire, or change the password to 12-character ones.",
  "We sent the password for order W1234567 to kim1@example.com. The password will be 2025-03-04's.",
  "[sudo] password for bob: Sorry, try again.\nPassword for bob: incorrect",
  "Passwort: vergessen? Das Passwort ist abgelaufen. Пароль: неверный. 密码：请输入密码。 Resenha: ISBN9780306",
  "SELECT\n  id, password, name,\n  created_at, address_line1, city,\nFROM users",
  "Send your name, password, and\nyour order, otherwise, nothing",
  "| Name | Type |\n|---|---|\n| password | varchar(255) |\n| api_key | string |",
  "key,token,count\nA-1207,hello,3",
  json({ required: ["password", "password2"], sort: ["api_key", "desc"], fields: [["password", "email"]] }),
  "AUTH=OAuth2Bearer SORT_KEY=a1B2c3D4 THEME_KEY=dark-v2-2024 EOS_TOKEN=endoftext 1.2024.1111.2222.3333",
  "npm config set registry https://registry.example; git config --get user.password",
  "Wrap it in <think> tags. thinking='enabled'",
])("leaves %j", (given) => expect(text(given)).toBe(given));

test.each([
  "<think>§</think>\n\nIt ships today.",
  "<thinking>§</thinking>Hi\n<thinking>§</thinking>",
  "<think>§",
  "§\n</think>\n\nIt ships today.",
  "AIMessage(content='<think>§</think>Hi', additional_kwargs={'reasoning_content': '§'})",
])("reasoning is withheld from %j", (form) => {
  const [given, kept] = ["Let me see.", WITHHELD].map((said) => json([{ content: form.replaceAll("§", said) }]));
  expect(text(given)).toBe(kept);
  expect(text(kept)).toBe(kept);
  expect(redactorWith({}, { storeReasoning: true }).text(given)).toBe(given);
});

test("a copy of a concealed value gets its token, and JSON stays valid", () => {
  const password = fc.string({ minLength: 6, maxLength: 12 }).map((rest) => `${noise(6)}${rest}7`);
  fc.assert(
    fc.property(password, (value) => {
      const given = (one) => json({ said: json([`Use ${one} now`]), password: one });
      fc.pre(!value.includes("****"));
      expect(text(given(value))).toBe(given(conceal(value)));
    }),
    { seed: 7, numRuns: 300 },
  );
});

test("each new default can be turned off", () => {
  const given = `mysql -p${SECRET} ${"4242".repeat(4)} cvv=123 078-05-1120`;
  expect(redactorWith({ disable: ["commands", "card", "national-ids"] }).text(given)).toBe(given);
  expect(redactorWith({ defaults: false }).text(given)).toBe(given);
});
