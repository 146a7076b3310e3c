#pragma once

#include <string_view>

namespace fsshare::markup {

// Colours 0 to 5 are Okabe and Ito's, which the colour-blind tell apart.
// Slower and faster are orange and blue.
constexpr std::string_view page_style = R"css(
:root { color-scheme: light dark;
  --paper: #fff; --ink: #1c2127; --faint: #5d6773; --line: #dde1e6; --panel: #f3f5f7; --grey: #c3c9d0; --dark: #7d8691;
  --slower: #b34700; --faster: #0065a0; --caution: #7d5a00; --hot: #f0902a; --cold: #4aa6e0;
  --c0: #0072b2; --c1: #e69f00; --c2: #009e73; --c3: #cc79a7; --c4: #56b4e9; --c5: #d55e00; --c6: #5b4a9e }
@media (prefers-color-scheme: dark) { :root {
  --paper: #15181c; --ink: #e6e9ec; --faint: #9ba5b0; --line: #333a42; --panel: #1f242a; --grey: #444c56; --dark: #7d8691;
  --slower: #ffa35c; --faster: #6fc0f5; --caution: #e3c160; --hot: #a84c00; --cold: #0a669e;
  --c0: #2f95d6; --c4: #9ad6f7; --c6: #a596e8 } }
body { margin: 0 auto; padding: 2rem 1.25rem 4rem; max-width: 68rem; background: var(--paper); color: var(--ink);
  font: 15px/1.5 system-ui, sans-serif; overflow-wrap: anywhere }
h1 { font-size: 1.7rem; line-height: 1.2; margin: 0 0 .5rem }
h2 { font-size: 1.15rem; margin: 2rem 0 .4rem; padding-top: 1rem; border-top: 1px solid var(--line) }
p { margin: .9rem 0 .3rem } p.attached { margin: .1rem 0 }
ul { margin: .4rem 0; padding-left: 1.2rem; max-width: 58rem } li { margin: .3rem 0 }
code, .letters { font: .87em ui-monospace, monospace } code { background: var(--panel); border-radius: 3px }
i { color: var(--grey); font-style: normal } .letters { font-weight: 600 } .letters span { color: var(--c) }
.strong { font-weight: 600 } .faint { color: var(--faint) } .caution { color: var(--caution) }
.bad { color: var(--slower); font-weight: 600 } .good { color: var(--faster); font-weight: 600 }
.scroll { overflow-x: auto; margin: .6rem 0 }
table { border-collapse: collapse; font-size: .92rem; font-variant-numeric: tabular-nums }
th, td { padding: .1rem 1.3rem .1rem 0; text-align: left; vertical-align: baseline; white-space: pre }
td.long { white-space: pre-wrap; min-width: 14rem }
th { color: var(--faint); font-weight: 500 } .right { text-align: right }
tr.first td { border-top: 1px solid var(--line); padding-top: .25rem }
details { margin: 1rem 0 } figure { display: inline-block; vertical-align: top; max-width: 100%; margin: .7rem 2rem .3rem 0 }
 summary { cursor: pointer }
figcaption, summary { color: var(--faint); font-size: .92rem; margin-bottom: .3rem }
.plots { display: flex; flex-wrap: wrap; gap: .3rem .8rem }
.legend { display: flex; flex-wrap: wrap; gap: 0 1.1rem; font-size: .88rem; margin: .2rem 0 }
.legend svg { vertical-align: -2px; margin-right: .3rem }
svg { max-width: 100%; height: auto } svg text { fill: var(--ink); font-size: 12px }
svg .small { fill: var(--faint); font-size: 11px } svg .figure { font-size: 15px; font-weight: 600 }
.grid { stroke: var(--line) } .reference { stroke: var(--faint); stroke-dasharray: 4 3 }
.line { stroke: var(--c); stroke-width: 1.6; fill: none } .mark { fill: var(--c) }
.panel { fill: var(--panel) } .hot { fill: var(--hot) } .cold { fill: var(--cold) }
.piece { fill: var(--c) } .piece:hover { fill: var(--ink) }
.c0 { --c: var(--c0) } .c1 { --c: var(--c1) } .c2 { --c: var(--c2) } .c3 { --c: var(--c3) } .c4 { --c: var(--c4) }
.c5 { --c: var(--c5) } .c6 { --c: var(--c6) } .grey { --c: var(--grey) } .dark { --c: var(--dark) } .odd { opacity: .7 }
@media print { figure, tr { break-inside: avoid } h2 { break-after: avoid } }
)css";

}  // namespace fsshare::markup
