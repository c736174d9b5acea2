export const DIGEST_STYLE = `
:root {
  color-scheme: light dark;
  --paper: #fdfcfa; --panel: #f4f2ed; --rule: #dfdbd2; --ink: #24221e; --faint: #6a655b;
  --accent: #1f5fae; --tint: #ebf2fb; --good: #1c7438; --good-tint: #e3f4e6; --bad: #b5291f; --bad-tint: #fcebe8; --mark: #fbe7a8;
  --mono: ui-monospace, "SF Mono", "Cascadia Mono", Menlo, Consolas, "DejaVu Sans Mono", monospace;
}
@media (prefers-color-scheme: dark) {
  :root {
    --paper: #18191c; --panel: #222428; --rule: #373a40; --ink: #e4e2dd; --faint: #a09e98;
    --accent: #82b4f5; --tint: #1c2838; --good: #74d08f; --good-tint: #17301f; --bad: #f5948a; --bad-tint: #3b1e1c; --mark: #5b4913;
  }
}
* { box-sizing: border-box; }
body { margin: 0; background: var(--paper); color: var(--ink); font: 15px/1.55 system-ui, "Segoe UI", sans-serif; overflow-wrap: anywhere; }
main { max-width: 54rem; min-width: 0; margin: 0 auto; padding: 2rem 1.5rem 4rem; }
h1 { margin: 0 0 .5rem; font-size: 1.65rem; line-height: 1.25; letter-spacing: -.01em; }
h2 { margin: 2rem 0 .7rem; padding-bottom: .3rem; border-bottom: 1px solid var(--rule); color: var(--accent); font-size: .8rem; letter-spacing: .07em; text-transform: uppercase; }
h1 + p, h1 + p + p, footer { margin: .1rem 0; color: var(--faint); font-size: .9rem; }
footer { margin-top: 2.5rem; border-top: 1px solid var(--rule); }
p, ul, ol, pre, table { margin: .5rem 0; }
ul, ol { padding-left: 1.3rem; }
#digest > ul > li { margin: .4rem 0; }
blockquote { margin: .35rem 0 .8rem; padding-left: .9rem; border-left: 3px solid var(--rule); }
code, pre { font: .86em/1.5 var(--mono); }
code { padding: .1em .3em; border-radius: 4px; background: var(--panel); }
pre { padding: .6rem .8rem; border-radius: 6px; background: var(--panel); white-space: pre-wrap; tab-size: 4; }
pre code { padding: 0; font: inherit; }
table { display: block; overflow-x: auto; border-collapse: collapse; font-size: .92em; overflow-wrap: normal; }
th, td { padding: .2rem .6rem; border: 1px solid var(--rule); text-align: left; }
a { color: var(--accent); text-decoration: none; }
a:hover { text-decoration: underline; }
.next { padding: .6rem .9rem; border-radius: 6px; background: var(--tint); }
.passed { color: var(--good); }
.failed, .rejected { color: var(--bad); }
.redaction { padding: 0 .2em; border-radius: 3px; background: var(--mark); color: inherit; }
`;

export const VIEW_STYLE = `${DIGEST_STYLE}
[hidden] { display: none !important; }
main { margin-left: max(19rem, 50vw - 18rem); }
nav { position: fixed; inset: 0 auto 0 0; display: flex; flex-direction: column; width: 18rem; border-right: 1px solid var(--rule); background: var(--panel); font-size: .85rem; }
nav input { margin: 1rem 1rem .3rem; padding: .45rem .6rem; border: 1px solid var(--rule); border-radius: 6px; background: var(--paper); color: inherit; font: inherit; }
nav output { min-height: 1.3em; margin: 0 1rem; color: var(--faint); }
nav ol { margin: 0; padding: 0 .5rem 1rem; overflow-y: auto; list-style: none; }
nav li { content-visibility: auto; contain-intrinsic-size: auto 1.8rem; }
nav a { display: block; padding: .25rem .5rem; overflow: hidden; border-radius: 5px; color: inherit; text-decoration: none; text-overflow: ellipsis; white-space: nowrap; }
nav a:hover, nav a:focus-visible { background: var(--tint); text-decoration: none; }
nav b { display: inline-block; min-width: 1.6em; color: var(--faint); }
nav .section { padding: .1rem .5rem .1rem 2rem; color: var(--faint); }
nav .check { padding: .05rem .5rem .05rem 2rem; font: .75rem/1.6 var(--mono); }
nav .passed { color: var(--good); }
nav .failed { color: var(--bad); }
.part:has(> noscript) { min-height: 2500px; }
h3 { margin: 2rem 0 .4rem; color: var(--faint); font-size: .85rem; }
.event { margin: .3rem 0; scroll-margin: 3rem; }
.event:target { border-radius: 2px; outline: 2px solid var(--accent); outline-offset: 6px; }
.source { color: var(--faint); font-size: .78rem; }
.user, .plan, .question, .todos { margin: .7rem 0; padding: .5rem .9rem; border: 1px solid var(--rule); border-radius: 8px; }
.user { border-color: transparent; background: var(--tint); }
.agent { margin: .7rem 0; }
.notice, .verdict { color: var(--faint); }
.text { white-space: pre-wrap; }
.subagent { margin-left: 1.5rem; }
summary { overflow: hidden; color: var(--faint); font: .8rem/1.7 var(--mono); text-overflow: ellipsis; white-space: nowrap; cursor: pointer; }
summary b { color: var(--ink); font-weight: 600; }
details pre { max-height: 34rem; overflow: auto; }
ins, del { display: block; text-decoration: none; }
ins { background: var(--good-tint); color: var(--good); }
del { background: var(--bad-tint); color: var(--bad); }
.filtering .event::before { content: "turn " attr(data-turn); float: right; margin-left: 1rem; color: var(--faint); font-size: .75rem; }
.cut { color: var(--faint); font-style: italic; }
::highlight(match) { background: var(--mark); }
@media (max-width: 52rem) {
  body { display: flex; flex-direction: column-reverse; }
  main { margin: 0; }
  nav { position: static; width: auto; max-height: 14rem; border: 0; }
}
@media print { nav { display: none; } main { margin: 0; } }
`;
