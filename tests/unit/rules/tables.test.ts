// Values in a column. `sunflower` goes only in a list of accounts, `tulip42` in any row, and `Tulip2042!` also after a gap.
import { test } from "vitest";
import { expectMarked } from "../../support/marked.ts";

test.each([
  "password,user\n«sunflower»,dana",
  '"user","password"\r\n"dana","«sunflower»"',
  "e-mail;password\n'dana';«sunflower»",
  'user;password\n"Reyes; Dana";«sunflower»',
  "user,password\n'Reyes, Dana',«sunflower»",
  "│ user │ password │\n├──────┼──────────┤\n│ dana │ «sunflower» │",
  "┃ user ┃ password ┃\n┡━━━━━━╇━━━━━━━━━━┩\n│ dana │ «sunflower» │",
  "| user | **password** |  \n|:--|--:|\n| dana | **«sunflower»** |",
  " user | password\n------+---------\n dana | «sunflower»",
  "user|db password\ndana|«sunflower»",
  "HOST  PASSWORD\ndb 1  «tulip42»",
  "USER  PASSWORD  NOTE\ndana  sunflower  new",
  "host,password\ndb,sunflower\nci,«tulip42»",
  "user, name,password,note\ndana, x,sunflower,new",
  "host,key\ndb,«<h32>»\nci,tulip42",
  "host,token\ndb,tulip4242\nci,«<h32>»",
  "host,session\ndb,<h32>",
  "host,password2\ndb,tulip42",
  "| password |\n| tulip42 |",
  "run(host),password,note\ndb,tulip42,new",
  "#include,password,note\ndb,tulip42,new",
])("a header: %j", expectMarked);

const GAP = "\n\n\n\n";

test.each([
  "host,password\ndb,none\nci,«tulip42»",
  "host,password\ndb,none\nci,none\nmq,none\nqa,none\ncd,none\nvm,«tulip42»",
  "host,password\ndb,«tulip42»,,",
  "host,password\ndb,tulip42,extra",
  "host,password,note\ndb,tulip42",
  "host,password,note\ndb,«Tulip2042!»",
  "host,password\ndb,hash2(x)",
  "host,password\ndb,none\n  \nci,tulip42",
  "host,password\ndb,none\n\nci,«Tulip2042!»\nmq,«tulip42»",
  `host,password\ndb,none${GAP}ci,«Tulip2042!»`,
  `host,password\ndb,none${GAP}\nci,Tulip2042!`,
  "host,password\ndb,none\n\na,b\nc,d\ne,f\nci,Tulip2042!",
  "host,password\ndb,none\nThat is all.\nci,Tulip2042!",
  "host,password\ndb,none\nhost,token\nci,tulip42",
  "user,password\ndana,secret\nlee,«tulip42»",
  "user,password\ndana,«password1»\nlee,«tulip42»",
  "user,password\ndana,«tulip42pass»\nlee,«tulip42»",
  "user,password\ndana,«Tulip42Key»\nlee,«tulip42»",
  'host,note,password\ndb,"two\nlines",«tulip42»',
  'host,note,password\ndb,5" disk,«tulip42»\nci,new,«tulip42»',
  "email,password\ndana@example.test,secret\nlee@example.test,«tulip42»",
  'host,note,password\ndb,"the ""old"", slow one",«tulip42»',
  'host;note;password\ndb;"the ""old""; slow one";«tulip42»',
  '| host | password |\n| db | «Tulip"42» |\n| ci | «tulip42» |',
])("its rows: %j", expectMarked);

test.each([
  "insert into `app`.`users`(`password`, `name`)\nvalues\n  ('«sunflower»', 'tulip42'),\n  ('«marigold»', 'lee')",
  "INSERT INTO users (made, password) VALUES (now(), '«sunflower»')",
  "INSERT INTO users (name, password) VALUES ('Reyes, Dana', '«sunflower»')",
  "INSERT INTO users (name, password) VALUES ('O''Neil, Dana', '«sunflower»')",
  "INSERT INTO users (made, password) VALUES (date(2027, 1), '«sunflower»')",
  "INSERT INTO users (name, password) VALUES (N'dana', N'«sunflower»')",
  "INSERT INTO users (name, password) VALUES ('dana', sunflower)",
  "INSERT INTO users (name, password) VALUES ('dana', 'changeme')",
  "INSERT INTO users SELECT * FROM staff",
  "INSERT INTO users (password, name) VALUES (crypt('«sunflower»', gen_salt('bf')), 'dana')",
  "INSERT INTO users (password) VALUES ('«tulip''42»')",
  "INSERT INTO users (password) VALUES ((SELECT hash FROM old WHERE name = 'sunflower'))",
])("SQL's INSERT: %j", expectMarked);
