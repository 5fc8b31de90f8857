export const STYLE = `
:root {
  color-scheme: light dark;
  --page: #f3f5f8; --card: #fff; --text: #1a2230; --muted: #566175; --line: #d9dee7; --field: #858fa1;
  --accent: #2457d6; --on-accent: #fff; --alert: #9c1c1c; --alert-back: #fdf0f0;
}
@media (prefers-color-scheme: dark) {
  :root {
    --page: #0f131a; --card: #191f2a; --text: #e8ecf3; --muted: #a0abbe; --line: #2e3747; --field: #69758b;
    --accent: #7ea6ff; --on-accent: #0c1424; --alert: #ffb4b4; --alert-back: #351c21;
  }
}
* { box-sizing: border-box; }
body {
  margin: 0; padding: clamp(1rem, 30vh - 12rem, 10rem) 1rem 1rem;
  background: var(--page); color: var(--text); font: 1rem/1.5 system-ui, sans-serif; overflow-wrap: anywhere;
}
main {
  max-width: 25rem; margin: 0 auto; padding: clamp(1.25rem, 6vw, 2rem);
  background: var(--card); border: 1px solid var(--line); border-radius: 0.75rem;
}
svg { display: block; width: 2.5rem; height: 2.5rem; margin-bottom: 1rem; color: var(--accent); }
h1 { margin: 0; font-size: 1.5rem; line-height: 1.25; }
p { margin: 1rem 0 0; }
h1 + p { margin-top: 0.25rem; }
h1 + p, .note, .or { color: var(--muted); }
.note, .or, label { font-size: 0.875rem; }
label { display: block; margin: 1rem 0 0.25rem; font-weight: 600; }
input, button, .choice {
  display: block; width: 100%; min-height: 2.75rem; padding: 0.5625rem 0.75rem;
  border: 1px solid var(--field); border-radius: 0.375rem; background: none; color: inherit; font: inherit;
}
button, .choice { font-weight: 600; text-align: center; text-decoration: none; cursor: pointer; }
button { margin-top: 1.5rem; border-color: var(--accent); background: var(--accent); color: var(--on-accent); }
button:hover { filter: brightness(1.1); }
nav, form { margin-top: 1.25rem; }
.choice + .choice { margin-top: 0.75rem; }
.choice:hover { background: var(--page); }
:focus-visible { outline: 2px solid var(--accent); outline-offset: 2px; }
input:focus-visible { outline-offset: -1px; }
.or { display: flex; align-items: center; gap: 0.75rem; margin-top: 1.25rem; }
.or::before, .or::after { content: ''; flex: 1; border-top: 1px solid var(--line); }
[role='alert'] { padding: 0.75rem; border-radius: 0.375rem; background: var(--alert-back); color: var(--alert); }
`;
