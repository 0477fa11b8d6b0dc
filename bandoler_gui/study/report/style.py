"""The report's style sheet."""

STYLE = """
:root { color-scheme: light; }
body { margin: 0; background: #fff; color: #1b2530; overflow-wrap: break-word;
  font: 15px/1.5 system-ui, "Segoe UI", Helvetica, Arial, sans-serif; }
main { max-width: 980px; margin: 0 auto; padding: 32px 24px 64px; }
h1 { font-size: 27px; line-height: 1.2; margin: 0 0 6px; }
h2 { font-size: 20px; margin: 40px 0 10px; padding-top: 18px; border-top: 1px solid #d5dae1; }
h3 { font-size: 15px; margin: 20px 0 6px; }
a { color: #005a8d; }
nav a { margin-right: 16px; white-space: nowrap; display: inline-block; }
.muted, .legend, footer { color: #5b6775; }
.muted, .legend, footer, table { font-size: 14px; }
.alert { background: #fff3e2; border-left: 4px solid #c25400; padding: 8px 14px; }
.bad { color: #a84800; font-weight: 600; }
.good { color: #006b4e; }
.wide { overflow-x: auto; }
figure { margin: 0; padding: 12px; background: #fbfcfd; border: 1px solid #d5dae1;
  border-radius: 8px; }
figure > svg { display: block; margin: auto; }
.legend span { display: inline-block; margin-right: 18px; }
.legend svg { vertical-align: middle; margin-right: 4px; }
table { border-collapse: collapse; width: 100%; }
th, td { text-align: left; vertical-align: top; padding: 5px 10px 5px 0;
  border-bottom: 1px solid #e6e9ee; }
td, li, h1, text { white-space: pre-wrap; }
th { color: #5b6775; font-weight: 600; border-bottom-color: #a3adb9; }
.number { padding-left: 14px; text-align: right;
  font-variant-numeric: tabular-nums; white-space: nowrap; }
code, pre { font: 13px/1.5 ui-monospace, Menlo, Consolas, monospace; }
pre { background: #f2f4f7; padding: 10px 14px; border-radius: 6px; white-space: pre-wrap;
  max-height: 420px; overflow: auto; }
details { margin: 6px 0; }
details table { width: auto; min-width: 40%; margin: 4px 0 14px 16px; }
.verdicts { list-style: none; margin: 4px 0; padding: 0; }
.verdicts span { font-weight: 600; }
.verdicts details, .verdicts p { margin: 3px 0; }
summary { cursor: pointer; }
footer { margin-top: 40px; }
@media print {
  nav { display: none; }
  figure > svg { min-width: 0 !important; }
  pre { max-height: none; }
  tr, figure { break-inside: avoid; }
  h2, h3 { break-after: avoid; }
}
"""
