// Avoidable tokens and deferred tools are patterned as well as coloured, so that no state depends on hue alone.
export const STYLES = `
:root {
  color-scheme: light dark;
  --page: light-dark(#f5f6f8, #0f1217); --panel: light-dark(#fff, #181c24); --well: light-dark(#f3f5f8, #11151b);
  --line: light-dark(#dde1e7, #2d3440); --ink: light-dark(#1b2028, #e5e9f0); --quiet: light-dark(#59626f, #9ca6b5);
  --clean: light-dark(#16753c, #5bcb85); --error: light-dark(#c1272d, #ff8585);
  --warning: light-dark(#8a5a00, #e6b450); --info: light-dark(#2259c4, #86b2ff);
  --read: light-dark(#3c9d82, #3f9f86); --written: light-dark(#6c9be0, #6f9ee6);
  --uncached: light-dark(#c6ccd6, #59616e); --avoidable: light-dark(#d93a3f, #f0605f);
  --tool: light-dark(#5566d0, #8b98f0); --mono: ui-monospace, SFMono-Regular, Menlo, Consolas, monospace;
}
:root:has([value=Light]:checked) { color-scheme: light }
:root:has([value=Dark]:checked) { color-scheme: dark }
* { box-sizing: border-box }
body { max-width: 74rem; margin: 0 auto; padding: 2rem 1.25rem 4rem; background: var(--page); color: var(--ink);
  font: 15px/1.5 system-ui, sans-serif; overflow-wrap: anywhere }
h1, h2, h3, h4, p, pre { margin: 0 }
h1 { font-size: 1.9rem; line-height: 1.25; color: var(--tone) }
h2 { margin: 2rem 0 .4rem; font-size: 1.2rem; white-space: pre-wrap }
h3 { margin-top: 1.75rem; font-size: 1rem }
h4 { font-size: 15px; font-weight: 600 }
a { color: inherit; text-decoration-color: var(--quiet); text-underline-offset: 3px }
code, pre { font: 13px/1.5 var(--mono) }
:focus-visible, .card:target { outline: 2px solid var(--info); outline-offset: 2px }
header { display: flex; flex-wrap: wrap; gap: 1rem; align-items: start; justify-content: space-between }
header > :first-child { flex: 1 1 22rem }
.themes { display: flex; gap: .9rem; font-size: 13px; color: var(--quiet) }
.themes label { display: flex; gap: .3rem; align-items: center; cursor: pointer }
.themes input { margin: 0; accent-color: var(--info) }
.clean { --tone: var(--clean) } .error { --tone: var(--error) }
.warning { --tone: var(--warning) } .info { --tone: var(--info) }
.aside { color: var(--quiet); font-size: 13px; font-weight: 400 }
section > .aside, main > .aside { margin: .35rem 0 0 }
b { color: var(--tone) }
.mark { display: inline-block; flex: none; width: 1.4rem; color: var(--tone); font-weight: 700 }
.marks { font-family: var(--mono); letter-spacing: .1em }
.panel { margin-top: .6rem; border: 1px solid var(--line); border-radius: 10px; background: var(--panel) }
.scroll { overflow: auto }
table { width: 100%; border-collapse: collapse; font-size: 14px; font-variant-numeric: tabular-nums }
th, td { padding: .4rem .9rem; text-align: left; white-space: nowrap }
thead th { color: var(--quiet); font-size: 13px; font-weight: 500 }
tbody tr { border-top: 1px solid var(--line) }
tbody th { font-weight: 500 }
.label { display: flex }
.agent { display: flex; flex-wrap: wrap; gap: 0 .6rem; align-items: baseline; min-width: 10rem; white-space: normal }
.figure { text-align: right }
.tiles { display: grid; grid-template-columns: repeat(3, minmax(0, 1fr)); gap: 0 .6rem; margin-top: .3rem }
.tile, .padded { padding: .8rem 1rem }
.big { color: var(--tone); font-size: 1.7rem; font-weight: 650; line-height: 1.3; font-variant-numeric: tabular-nums }
summary { cursor: pointer; border-radius: 10px }
.run > summary { display: flex; align-items: baseline; padding: .7rem .9rem }
.run > summary .aside { flex: none; max-width: 45%; margin-left: auto; padding-left: 1rem }
.run > summary:after { content: ""; flex: none; align-self: center; width: .45rem; height: .45rem; margin-left: .9rem;
  border: solid var(--quiet); border-width: 0 2px 2px 0; rotate: -45deg }
.run[open] > summary:after { rotate: 45deg }
.inside { padding: 1rem; border-top: 1px solid var(--line); scroll-margin-top: 4rem }
.timeline { display: grid; gap: 4px 1rem; align-items: center; padding: 4px;
  grid-template-columns: 13rem minmax(0, max(calc(var(--bars) * 6rem), 12rem)) minmax(6rem, max-content) }
.timeline > p, .timeline > .legend { grid-column: 2 / -1 }
.scale { align-self: start }
.key { align-self: end }
.key .legend { flex-direction: column-reverse; gap: 0 }
.bars { display: flex; height: 10rem; padding-top: 1rem; border-bottom: 1px solid var(--quiet) }
.bar { display: flex; flex: 1; flex-direction: column-reverse; min-width: 0; border-radius: 3px 3px 0 0 }
.bars.low { height: 2.6rem; padding: 0; border-color: var(--line) }
.bar i { flex: none; margin: 0 12% }
.bar .avoidable { min-height: 2px }
.broken:after { content: "✗"; align-self: center; color: var(--error); font-size: 12px; font-weight: 700; line-height: 1.3 }
.timeline > .divider { grid-column: 1 / -1; margin-top: .8rem; padding-top: .8rem; border-top: 1px solid var(--line) }
.divider .aside { white-space: nowrap }
.packed .bar i { margin: 0 }
.packed .bar .avoidable { z-index: 1; margin: 0 -1px }
.bar:hover { background: var(--well) }
.axis { display: flex; color: var(--quiet); font-size: 12px; white-space: nowrap }
.axis span { flex: 1; min-width: 0; text-align: center }
.axis.sparse span { text-align: left }
.timeline .name { line-height: 1.3; overflow: hidden; text-overflow: ellipsis; white-space: nowrap }
.states { position: relative; display: flex; height: 18px }
.states i { min-width: 2px }
.timeline:not(.dense) .states:after { content: ""; position: absolute; inset: 0; pointer-events: none;
  background: linear-gradient(90deg, var(--panel) 2px, transparent 2px calc(100% - 2px), var(--panel) 0)
    0 0 / calc(100% / var(--bars)) }
.legend { display: flex; flex-wrap: wrap; gap: 0 1rem; color: var(--quiet); font-size: 13px }
.legend i { display: inline-block; width: .8rem; height: .8rem; margin-right: .4rem; border-radius: 2px; vertical-align: -1px }
.read { background: var(--read) } .written { background: var(--written) } .uncached { background: var(--uncached) }
.avoidable { background: repeating-linear-gradient(135deg, transparent 0 5px, #fff4 0 7px) var(--avoidable) }
.absent { background: color-mix(in srgb, var(--line) 65%, transparent) } .callable { background: var(--tool) }
.deferred { background: radial-gradient(var(--tool) 1px, transparent 1.5px) 0 0 / 6px 6px
  color-mix(in srgb, var(--tool) 24%, transparent) }
.held-back { background: repeating-linear-gradient(0deg, var(--warning) 0 1.5px, transparent 0 5px) }
.card { display: grid; gap: .4rem; margin-top: .8rem; padding: .75rem 1rem; border: 1px solid var(--line);
  border-left: 4px solid var(--tone); border-radius: 6px; background: var(--panel); scroll-margin: 2rem }
.card code { padding: .1rem .35rem; border-radius: 4px; background: var(--well) }
.title { display: flex; flex-wrap: wrap; gap: 0 .6rem; align-items: baseline }
.cost { margin-left: auto; font-size: 1.1rem; font-variant-numeric: tabular-nums }
.badge { padding: 0 .5rem; border-radius: 1rem; background: var(--tone); color: var(--panel); font-size: 12px; font-weight: 600 }
.sides { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(18rem, 100%), 1fr)); gap: .4rem .75rem }
.sides > div { display: grid; grid-template-rows: auto 1fr }
pre { padding: .5rem .7rem; border-radius: 6px; background: var(--well); white-space: pre-wrap }
pre i { color: var(--quiet) }
del, ins { border-radius: 2px; text-decoration: none }
del { background: color-mix(in srgb, var(--error) 24%, transparent) }
ins { background: color-mix(in srgb, var(--clean) 24%, transparent) }
.requests, .more { margin-top: .8rem }
.requests summary, .more summary { width: fit-content; color: var(--quiet); font-size: 13px }
.more.serious summary { color: inherit; font-size: inherit }
.requests .scroll { max-height: 28rem }
.requests thead th { position: sticky; top: 0; background: var(--panel) }
@media (max-width: 46rem) {
  body { padding: 1.25rem .75rem 3rem }
  th, td { padding: .4rem .5rem }
  .label { min-width: 10rem; white-space: normal }
  .tiles { grid-template-columns: 1fr }
  .tile { display: grid; grid-template-columns: 1fr auto; gap: 0 .6rem; padding: .5rem .7rem }
  .tile :first-child { color: inherit; font-size: inherit }
  .big { grid-area: 1 / 2 / 3; align-self: center; font-size: 1.4rem }
  .run > summary .aside { display: none }
  .run > summary h4 { flex: 1 }
  .inside, .padded, .card { padding: .7rem }
  .timeline { grid-template-columns: minmax(0, 1fr) max-content; grid-auto-flow: dense }
  .timeline > *, .timeline > p, .timeline > .legend { grid-column: 1 / -1 }
  .timeline > .name { grid-column: 1; margin-top: .4rem; white-space: normal }
  .timeline > .note { grid-column: 2; max-width: 54vw; margin-top: .4rem; text-align: right }
  .scale { order: -2 } .key { order: -1 } .caption { display: none }
  .key .legend { flex-direction: row; gap: 0 .7rem }
}
@media (forced-colors: active) { .timeline i { forced-color-adjust: none } }
@media print { * { print-color-adjust: exact } .themes { display: none } }
`;
