// Credentials with a structure of their own, whose mark need not come first.
import { isGenerated } from "../judge/values.ts";
import { byPattern, forAnyLength, type Rule, skip } from "./rule.ts";

/** `pattern` is tried at each keyword. Its group `head`, found by looking behind, goes with the rest. */
const shape = (id: string, keywords: string[], pattern: RegExp, catches: string[], spares: string[]): Rule => ({
  id,
  keywords,
  find: byPattern(pattern, isGenerated),
  catches,
  spares,
});

const JWT = forAnyLength(/[\w-]+={0,2}(?:\.[\w-]*={0,2}(?=\.[\w-]))*(?:\.[\w-]{8,}={0,2})?/y);

const jwt: Rule = {
  id: "jwt",
  keywords: ["eyJ", "eyAi", "ewog"],
  find(text, start, found) {
    if (/[A-Za-z\d]/.test(text.charAt(start - 1))) return undefined;
    const end = skip(JWT, text, start);
    const [header = "", ...rest] = text.slice(start, end).split(".", 6);
    const isSigned = rest.length >= 2 && isGenerated(rest.at(-1) as string);
    if (isSigned && Buffer.from(header, "base64url").includes('":')) found({ start, end });
    return end;
  },
  catches: ["got «eyJhbGciOiJIUzI1NiJ9.eyJ{u40}.{u43}».", "«eyJhbGciOiJkaXIifQ..{u16}.{u90}.{u22}»"],
  spares: ["eyJhbGciOiJIUzI1NiJ9...", "eyJhbGciOiJIUzI1NiJ9.payload.signature"],
};

export const SHAPE_RULES: Rule[] = [
  jwt,
  shape(
    "aws-key-id",
    ["AKIA", "ASIA", "ABIA", "ACCA"],
    /(?<![A-Za-z\d+])(?<secret>A[A-Z]{3}[A-Z\d]{16})(?![A-Za-z\d+])/dy,
    ["«AKIA{z16}»", "Credential=«ASIA{z16}»/20270101/eu-west-1"],
    ["AKIAIOSFODNN7EXAMPLE", "ASIAPACIFICDATACENTER"],
  ),
  shape(
    "aws-session-token",
    ["IQoJb3JpZ2lu", "FwoGZXIvYXdz", "FQoGZXIvYXdz"],
    /(?<secret>[A-Za-z\d+/]{100,}={0,2})/dy,
    ["«IQoJb3JpZ2lu{b200}»"],
    ["IQoJb3JpZ2luX2Vj..."],
  ),
  shape(
    "azure-secret",
    ["7Q~", "8Q~"],
    /(?<=(?<![\w~])(?<head>[\w~.-]{3}))(?<secret>\dQ~[\w~.-]{30,33}[\w~-])/dy,
    ["«{a3}8Q~{u34}»"],
    ["abc8Q~short"],
  ),
  shape(
    "azure-key",
    ["JQQJ99"],
    /(?<=(?<head>[A-Za-z\d+/]{52}))(?<secret>JQQJ99[A-Za-z\d+/]{18,30}={0,2})/dy,
    ["«{a52}JQQJ99B{a25}»"],
    ["JQQJ99"],
  ),
  shape(
    "azure-key",
    ["+ASt", "+ACR", "+ASb", "+AEh", "+ABa", "+AMC", "ACDb", "AzCa", "AzSe", "AzFu", "AIoT"],
    /(?<=(?<![\w+/-])(?<head>[\w+/-]{33,76}))(?<secret>(?:\+A[A-Z][A-Za-z]|ACDb|Az[A-Z][a-z]|AIoT)[\w+/-]{5,6}={0,2})(?![\w+/-])/dy,
    ["«{b76}+ASt{a6}==»"],
    ["class AzSearchClient"],
  ),
  shape(
    "azure-key",
    ['"keyName"'],
    /"keyName":[^{}]{0,120}?"value": ?"(?<secret>[A-Za-z\d+/]{40,}={0,2})/dy,
    ['{"keyName": "key1", "permissions": "FULL", "value": "«{b86}==»"}'],
    ['{"keyName": "theme", "value": "dark"}'],
  ),
  shape(
    "terraform-token",
    [".atlasv1."],
    /(?<=(?<head>[A-Za-z\d]{14}))(?<secret>\.atlasv1\.[\w=-]{40,})/dy,
    ["«{a14}.atlasv1.{a67}»"],
    ["xxxxxxxxxxxxxx.atlasv1.zzzzzzzzzzzzz"],
  ),
  shape(
    "telegram-token",
    [":AA"],
    /(?<=(?<!\d)(?<head>\d{6,12}))(?<secret>:AA[\w-]{30,36})(?![\w-])/dy,
    ["/bot«{d10}:AA{u33}»/sendMessage"],
    ["00:1B:44:11:AA:B7"],
  ),
  shape(
    "discord-token",
    [".G", ".X", ".Y", ".Z"],
    /(?=\.[\w-]{6}\.)(?<=(?<![\w-])(?<head>[MNO][\w-]{22,27}))(?<secret>\.[\w-]{6}\.[\w-]{27,})/dy,
    ["«MT{a24}.G{u5}.{u38}»"],
    ["MicrosoftExtensionsHosting.Global.ConfigurationBuilderExtensions"],
  ),
  shape(
    "mailchimp-key",
    ["-us"],
    /(?<=\b(?<head>[\da-f]{32}))(?<secret>-us\d{1,2})\b/dy,
    ["«{h32}-us14»"],
    ["{h32}-user"],
  ),
  shape(
    "airtable-token",
    ["pat"],
    /\b(?<secret>pat[A-Za-z\d]{14}\.[\da-f]{64}|pat\.[\w-]{22}\.[\da-f]{24}\.[A-Za-z\d]{20})/dy,
    ["«pat{a14}.{h64}»"],
    ["patchAllDocuments.length"],
  ),
  shape(
    "braintree-token",
    ["access_token$"],
    /(?<secret>access_token\$[a-z]+\$[a-z\d]{16}\$[\da-f]{32})/dy,
    ["«access_token$production${l16}${h32}»"],
    ["access_token$sandbox$id$value"],
  ),
  shape(
    "twilio-key",
    ["SK0", "SK1", "SK2", "SK3", "SK4", "SK5", "SK6", "SK7", "SK8", "SK9", "SKa", "SKb", "SKc", "SKd", "SKe", "SKf"],
    /\b(?<secret>SK[\da-f]{32})\b/dy,
    ["«SK{h32}»"],
    ["AC{h32}"],
  ),
  shape(
    "firebase-key",
    [":APA91b"],
    /(?<=(?<head>AAAA[\w-]{7}))(?<secret>:APA91b[\w-]{100,})/dy,
    ["«AAAA{u7}:APA91b{u134}»"],
    [":APA91b..."],
  ),
  shape(
    "onepassword-key",
    ["A3-"],
    /\b(?<secret>A3-[A-Z\d]{6}(?:-[A-Z\d]{5,11}){4,5})\b/dy,
    ["«A3-{U6}-{U6}-{U5}-{U5}-{U5}-{U5}»"],
    ["A3-XXXXXX-XXXXXX-XXXXX-XXXXX-XXXXX-XXXXX"],
  ),
  shape(
    "salesforce-token",
    ["!A"],
    /(?<=\b(?<head>00D[A-Za-z\d]{12,15}))(?<secret>!A[\w.-]{60,}\w)/dy,
    ["«00D{a12}!AQ{a90}»"],
    ["if (!Array.isArray(list))"],
  ),
  shape(
    "k3s-token",
    ["::server:", "::node:"],
    /(?<=(?<head>K10[\da-f]{64}))(?<secret>::[a-z]+:[\w.-]{8,})/dy,
    ["«K10{h64}::server:{h32}»"],
    ["app::server::start"],
  ),
  shape(
    "asana-token",
    ["1/1", "2/1"],
    /\b(?<secret>\d(?:\/\d{13,17}){1,2}:[\da-f]{32})\b/dy,
    ["«1/1{d15}:{h32}»"],
    ["1/1/2027"],
  ),
  shape(
    "paseto",
    [".local.", ".public.", ".secret."],
    /(?<=\b(?<head>[vk][1-4]))(?<secret>\.[a-z]+\.[\w-]{40,})/dy,
    ["«v4.local.{u120}»"],
    ["v2.local.example.com"],
  ),
  shape(
    "password-hash",
    ["$2a$", "$2b$", "$2y$", "$argon2", "$apr1$", "$1$", "$5$", "$6$", "$y$", "$scrypt$", "$pbkdf2"],
    /(?<=\w:)(?<secret>(?=[\w$=,+./-]{0,120}[A-Za-z\d./+]{22})[\w$=,+./-]{30,200}[\w/=])/dy,
    ["deploy:«$2b$12${a53}»", "root:«$6${a16}${a86}»:19700:0"],
    ['text.replace(pattern, "$1$2")', "$2b$10$...", "The hash is $2b$10${a53}"],
  ),
];
