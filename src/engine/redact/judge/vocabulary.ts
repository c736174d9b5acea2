import { piecesOf } from "./texture.ts";

export const wordSet = (words: string): ReadonlySet<string> => new Set(words.trim().split(/\s+/));

/** The words that hold a sentence together. A passphrase drawn from a word list has none. */
const GRAMMAR = wordSet(`
  a about after again all also an and any are as at be because been before being both but by can cannot could did do
  does done each either else for from had has have here how i if in into is it its just least may me more most must my
  no not now of off on once one only or other our out over please same see shall should so some still such than that
  the their them then there these they this those to too under until up us use used using via was we were what when
  where whether which while who will with within without would yes yet you your
  der die das ein eine ist nicht und oder ihr le la les un une des du est pas et ou votre el los las es su tu por para
  il di non je niet het een`);

/** What programmers write where a value could stand: types, states, settings and names for things. */
const CODE = wordSet(`
  abstract accepted access account action active address algorithm allow allowed already always anonymous answer api
  app application arg args argument array ask assert async attr attribute auth authentication authorization auto
  available await bad base basic bcrypt bearer bigint binary blank blob block body bool boolean box buf buffer build
  bundle byte bytes cache call callback candidate case cert certificate change changed char character characters check
  cipher class clear cli client close cloud cluster code column command comment config configuration configured confirm
  confirmation connection const constant content context continue cookie copy correct count create created cred
  credential credentials creds ctx current custom data database db decode decoded decrypt decrypted def default defined
  delete denied deploy deprecated description dev development dict digest directory disable disabled display docker
  document domain double element email empty enable enabled encode encoded encrypt encrypted end enter entered entry enum
  env environment error event exists expected expired export expression external fail failed failure fallback false
  field file filter final first flag float fn folder forgot form format found fresh func function generate generated
  generic get given global group handle handler hash hashed header hex hidden hide host http https icon id identifier
  identity ignore ignored image import include incorrect index info inherit init input insecure install instance int
  integer interactive interface internal invalid item json jwt key keychain keyring keys keyvault keyword kind label last latest
  length let level line link list literal load local lock log login long main manager manual map mask masked match max
  maybe message method min mismatch missing mock mode model module name needed never new next nil node none nonce
  nothing null nullable number oauth obj object ok old omit omitted open operator option optional options opts origin
  original output page param parameter params parse parser pass passed passphrase passwd password passwords path pattern
  payload pending pin plain plaintext policy present prev previous private prod production profile project prompt prop
  property props protected provided provider proxy public punctuation pw pwd query random raw read readonly record ref
  reference refresh registry release remote remove removed repeat repo request require required reset resource response
  result return revoked rotate rotated run runtime safe salt save saved schema scope secret secrets secure select self
  send sensitive sent server service session set setting settings sha share shared short show sign signature signing
  size skip skipped snapshot source spec stage staging start state static status stdin storage store stored str string
  strong struct success supplied symbol system table tag target task temp template temporary test text time timeout tls
  tmp token tokens true tuple type typeof undefined union unknown unset unused update updated uri url user username
  users uuid val valid validate validation value values var varchar variable vault verify version visible void weak web
  word worker wrong yield`);

export const isGrammar = (word: string): boolean => GRAMMAR.has(word.toLowerCase());

export const isFamiliar = (word: string): boolean => CODE.has(word.toLowerCase()) || isGrammar(word);

/** The share of the words in `text` that any program or manual might hold. */
export function familiarShare(text: string): number {
  const words = piecesOf(text).filter((piece) => !/^\d/.test(piece));
  return words.length === 0 ? 0 : words.filter(isFamiliar).length / words.length;
}
