// How a previewed document looks. The layer lets a page's own styles win.
export const BASE_STYLES = `
@layer {
  :root {
    color-scheme: light dark;
    background: light-dark(#fff, #181c1d);
    color: light-dark(#182120, #e5eae9);
    font: 14px / 1.55 system-ui, sans-serif;
    --line: light-dark(#c9d0cf, #41494a);
    --muted: light-dark(#5a6664, #9ba7a5);
    --soft: light-dark(#eef1f0, #262c2d);
  }
  :root[data-own-styles] { color-scheme: light; background: Canvas; }
  body { margin: 0.75rem 1rem; overflow-wrap: break-word; }
  h1 { font-size: 1.6em; }
  h2 { font-size: 1.3em; }
  a { color: light-dark(#0f6b63, #62cdbd); text-decoration: underline; }
  pre { padding: 0.5rem; overflow-x: auto; border-radius: 6px; background: var(--soft); }
  table { border-collapse: collapse; }
  th, td { padding: 0.25rem 0.5rem; border: 1px solid var(--line); }
  aside, .admonition-title { color: var(--muted); }
  blockquote, .admonition {
    margin-inline: 0;
    padding-inline: 0.75rem;
    border-inline-start: 3px solid var(--line);
  }
  :is([data-was=img], [data-was=input], [data-was=select], [data-was=textarea]) {
    display: inline-block;
    min-width: 1em;
    min-height: 1.5em;
    padding: 0 0.375rem;
    border: 1px solid var(--line);
    border-radius: 4px;
    vertical-align: bottom;
  }
  [data-was=img] { border-style: dashed; }
  [data-was=option] { margin-inline-end: 0.5em; }
  .word :is(p, h1, h2, h3, h4, h5, h6) { white-space: pre-wrap; tab-size: 4; }
  .word p { margin-block: 0.5em; }
  .word td { vertical-align: top; }
  .word td p { margin-block: 0.125em; }
  .word .label { display: inline-block; min-width: 1.5em; padding-inline-end: 0.5em; text-indent: 0; }
  .word :is(header, footer, .notes) { color: var(--muted); font-size: 0.9em; }
  .word :is(footer, .notes) { margin-top: 1em; border-top: 1px solid var(--line); }
  .word figure { margin: 0.5em 0; padding: 0 0.75em; border: 1px dashed var(--line); }
  tl-text { cursor: pointer; }
  [data-untranslated] { text-decoration: underline dotted var(--muted); }
  [data-selected] {
    border-radius: 2px;
    background: light-dark(#ffe9a3, #574715) !important;
    color: light-dark(#182120, #fff) !important;
  }
}`;
