// The page's own style and script. Neither holds any text of a user.

export const STYLE = `
:root { color-scheme: light dark; font: 14px/1.45 system-ui, sans-serif; --line: #8884; }
body { margin: 0 auto; padding: 1rem 1.5rem; max-width: 90rem; }
h2 { font-size: 1.1rem; margin: 1.5rem 0 0.5rem; }
table { border-collapse: collapse; table-layout: fixed; width: 100%; }
th, td { border-bottom: 1px solid var(--line); overflow-wrap: anywhere; padding: 0.3rem 0.5rem; text-align: left; vertical-align: top; }
th { background: Canvas; white-space: nowrap; position: sticky; top: 0; }
small { display: block; opacity: 0.75; }
.totals { display: grid; gap: 0 2rem; grid-template-columns: repeat(auto-fit, minmax(min(24rem, 100%), 1fr)); }
.totals div { max-height: 20rem; overflow: auto; }
.totals :is(th, td):not(:first-child) { text-align: right; width: 5.5rem; }
.totals button { background: none; border: 0; color: LinkText; cursor: pointer; font: inherit; padding: 0; text-align: left; }
form { align-items: center; display: flex; flex-wrap: wrap; gap: 0.5rem; margin-bottom: 0.5rem; }
input, select { font: inherit; max-width: 100%; padding: 0.3rem; }
input { flex: 1 1 14rem; }
#violations th:first-child { width: 5rem; }
#violations th:nth-child(2) { width: 13%; }
#violations th:last-child { width: 32%; }
#violations td:nth-child(4) { font-family: ui-monospace, monospace; font-size: 0.9em; }
.error { color: light-dark(#b3261e, #ff8a80); font-weight: 600; }
.warning { color: light-dark(#8a5a00, #ffd54f); font-weight: 600; }
`;

/** A browser takes seconds to lay out some thousand rows, so the others are hidden until they are asked for. */
const ROWS_AT_ONCE = 1000;

export const SCRIPT = `
const form = document.forms.filters;
const more = document.getElementById("more");
const rows = [...document.querySelectorAll("#violations tbody tr")].map((row) => ({ row, text: row.textContent.toLowerCase() }));
function filter(limit) {
  const words = form.words.value.toLowerCase().split(" ");
  const chosen = ["severity", "rule", "namespace"].filter((name) => form[name].value !== "").map((name) => [name, form[name].value]);
  let count = 0;
  for (const { row, text } of rows) {
    const matches = chosen.every(([name, value]) => row.dataset[name] === value) && words.every((word) => text.includes(word));
    const isHidden = !matches || ++count > limit;
    if (row.hidden !== isHidden) row.hidden = isHidden;
  }
  form.count.value = count + " of " + rows.length;
  more.hidden = count <= limit;
  more.onclick = () => filter(limit + ${ROWS_AT_ONCE});
}
form.oninput = () => filter(${ROWS_AT_ONCE});
form.onsubmit = () => false;
for (const button of document.querySelectorAll(".totals button")) {
  button.onclick = () => {
    form.reset();
    form[button.name].value = button.value;
    form.oninput();
    form.scrollIntoView();
  };
}
form.hidden = false;
form.oninput();
`;
