export const PALETTE = `
:root {
  color-scheme: light dark;
  --back: #f7f8fa; --paper: #fff; --ink: #1c2024; --soft: #5b636e; --line: #dcdfe3; --edge: #858d98; --wash: #f1f3f6;
  --accent: #2450c7; --accent-wash: #e9efff; --on-accent: #fff; --marker: #fdeba8;
  --red: #b3261e; --red-wash: #fdeceb; --amber: #8a4b00; --amber-wash: #fff1dc; --green: #17663a; --green-wash: #e4f5ea;
  --mono: ui-monospace, SFMono-Regular, Menlo, Consolas, 'DejaVu Sans Mono', monospace;
}
@media (prefers-color-scheme: dark) {
  :root {
    --back: #121417; --paper: #1b1e23; --ink: #e7e9ec; --soft: #a2aab5; --line: #333942; --edge: #707986; --wash: #252a31;
    --accent: #93b1ff; --accent-wash: #1d2947; --on-accent: #10131a; --marker: #5a4a12;
    --red: #ff9d94; --red-wash: #3d1f1e; --amber: #f3bd6e; --amber-wash: #3a2c14; --green: #86d9a5; --green-wash: #17321f;
  }
}
* { box-sizing: border-box; }
[hidden] { display: none !important; }
`;
