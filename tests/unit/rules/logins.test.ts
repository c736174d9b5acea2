// Passwords known by standing next to a user's name, and cookies.
import { test } from "vitest";
import { expectMarked } from "../../support/marked.ts";

test.each([
  'signIn("dana", "«Tulip42»")',
  'sign_in("dana","«Tulip42»")',
  'new NetworkCredential("dana", "«Tulip42»")',
  'mysqli("db", "app", "«Tulip42»", "shop")',
  'new PDO($dsn, "app", "«Tulip42»")',
  'ldap.simple_bind_s(dn, "«Tulip42»")',
  'LogonUser(name, domain, "«Tulip42»")',
  'WiFi.begin("Home", "«Tulip42»")',
  'jwt.sign(claims, "«Tulip42»")',
  'createHmac("sha256", "«Tulip42»")',
  'keyStore.load(stream, "«Tulip42»".toCharArray())',
  'connect(host, Some("«Tulip42»"))',
  'Fernet(b"«<l16>»")',
  'new Wallet("«<h64>»")',
  "auth = ['dana', '«sunflower»']",
  'credentials: ( "dana@example.test",  "«sunflower»" )',
  'authorize("dana", "«Tulip42»")',
  'authors("dana", "Tulip42")',
  'connect("dana", "sunflower")',
  'login("dana", "sunflower", retries)',
  'login(form, "dana", "sunflower")',
  'login("dana", "password")',
  'connect("Tulip42")',
  'connect(user, "db01:5432")',
  'connect(user, "db01:5432/shop")',
  'connect(user, "eu-west-1")',
  'connect(user, "replica_east2")',
  'connect(user, "ISO8859")',
  'connect(user, "base64url")',
  'connect(user, "retries=30")',
  'connect(user, "«K<a5>7.X<a5>9»")',
  'connect(user, "«tulip42»")',
])("an argument of a call that logs in or signs: %j", expectMarked);

test.each([
  "create_superuser('dana','dana@example.test','«tulip42»')",
  "create_user('dana', 'dana@example.test', 'Reyes-Smith')",
  'bcrypt.GenerateFromPassword([]byte("«tulip42»"), 10)',
  'argon2.hash(b"«tulip42»")',
  "password_verify('«tulip42»', $hash)",
  "Hash::make('«tulip42»')",
  "bcrypt.hash('sunflower')",
])("what is hashed or stored for a new user: %j", expectMarked);

test.each([
  "login: dana / «Tulip42»",
  "Sign in as `dana` / `«Tulip42»`.",
  "credentials for staging: dana/«Tulip42»",
  "account: dana:«Tulip42»",
  "Zugang: dana / «Tulip42»",
  'curl_setopt($ch, CURLOPT_USERPWD, "dana:«Tulip42»");',
  "login: dana / 123456",
  "login: routes/session_v2",
  "auth: lib/Oauth2Client.ts",
  "auth: lib/Oauth2Client/index",
  "author: dana/Tulip42",
  "Use `dana@example.test` and `«Tulip2042!»`.",
  "(dana@example.test / «Tulip2042!»)",
  "dana@example.test:<h32>",
  "dana@example.test:Tulip2042/app",
  "smtp.example.test:465  mailer@example.test:«tulip42»\r\nso on",
  "smtp.example.test:25 mailer:«tulip42»",
  "smtp.example.test:25 queue:batch42 was sent",
])("a user and a password side by side: %j", expectMarked);

test.each([
  "so on\ndb:6432:*:app:«sunflower»\r\nso on",
  "*:*:*:app:«amber bison cedar»",
  "echo 'db:5433:shop:app:«sunflower»' > .pgpass",
  "WIFI:P:«sunflower»;;",
  "user app on ~cache:* +get >«sunflower»",
  "tacacs-server host 10.0.0.1 key 7 «sunflower»",
  '[0 10.0.0.1:5] "auth" "dana" "«sunflower»"',
  "BUNDLE_GEMS__EXAMPLE__TEST=dana:«sunflower»",
  "BUNDLE_GEMS__EXAMPLE__TEST: dana:«sunflower»",
])("a file or a listing with a place for the password: %j", expectMarked);

test.each([
  `sent Basic «${btoa("sunflower:")}»`,
  `sent Basic «${btoa("dana:tulip42\n")}»`,
  `AUTH PLAIN «${btoa("\0dana\0sunflower")}»`,
  `sent Basic ${btoa("user:password")}`,
  `sent Basic ${btoa("no colon here")}`,
])("basic authentication: %j", expectMarked);

test.each([
  "Cookie: a=1;app=«<h32>»;b=2",
  'Cookie: theme="dark"; app="«<h32>»"',
  'headers["Cookie"] = "visit=«<h32>»"',
  'set("cookie", "visit=«<h32>»")',
  "curl --cookie visit=«<h32>»",
  "Cookie: a=1; _ga=<h32>; ajs_anonymous=<h32>; euconsent=<h32>",
  "Cookie: app_gate=«<h32>»; camp_run=«<h32>»",
  "Cookie: trace=<h32>; app=«<h32>»",
  "Cookie: auth_state=«<h32>»",
  "Cookie: theme=dark and etag=<h32>",
  "example.test\tFALSE\t/\tFALSE\t1800000000\tapp\t«<h32>»",
])("cookies: %j", expectMarked);
