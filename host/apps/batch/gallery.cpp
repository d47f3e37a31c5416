#include "host/apps/batch/gallery.h"

#include "host/formats/result_layout.h"

namespace sateen::batch {

std::string_view gallery_head() {
  return R"html(<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Sateen batch</title>
<link rel="icon" href="data:,">
<style>
:root { color-scheme: light dark; font: 14px/1.4 system-ui, sans-serif; --line: #8885; }
body { margin: 0; }
header { position: sticky; top: 0; display: flex; flex-wrap: wrap; gap: 8px; align-items: center; padding: 12px 16px;
  background: Canvas; border-bottom: 1px solid var(--line); }
h1 { font-size: 16px; margin: 0 8px 0 0; }
nav { display: contents; }
button, input { font: inherit; color: inherit; background: none; border: 1px solid var(--line); border-radius: 6px;
  padding: 4px 10px; }
button[aria-pressed=true] { background: CanvasText; color: Canvas; }
button:disabled { opacity: .4; }
input { margin-left: auto; }
main { display: grid; grid-template-columns: repeat(auto-fill, minmax(192px, 1fr)); gap: 16px; padding: 16px; }
figure { margin: 0; border: 1px solid var(--line); border-radius: 6px; overflow: hidden; overflow-wrap: anywhere; }
img { display: block; width: 100%; aspect-ratio: 1; }
figcaption { padding: 8px; }
a { color: inherit; font-weight: 600; }
p { margin: 4px 0 0; font-size: 12px; }
.status { color: #d9482b; font-weight: 600; }
.ok { color: #2e8b57; }
.warning { color: #b8770b; }
.pending { color: gray; }
</style>
<header>
<h1>Sateen batch</h1><nav aria-label="Status"></nav>
<input type="search" placeholder="Name" aria-label="Name">
<button id="back">Previous</button><span id="shown" role="status"></span><button id="next">Next</button>
</header>
<main></main>
<script>
// Name, status, message, whether there are a result and a thumbnail, and warnings that the message lacks.
const jobs = [
)html";
}

std::string gallery_entry(const Record& record) {
  const std::string text =
      json_text({record.name, record.status, record.message, record.has_result(), record.has_thumbnail(),
                 record.status == kStatusOk ? record.warnings : std::vector<std::string>{}});
  std::string entry;
  // With no '<', nothing can end the script.
  for (const char letter : text) entry += letter == '<' ? std::string("\\u003c") : std::string(1, letter);
  return entry + ",\n";
}

std::string_view gallery_foot() {
  return R"html(];
const pageSize = 120;
const find = selector => document.querySelector(selector);
const make = (tag, properties, parent) => parent.appendChild(Object.assign(document.createElement(tag), properties));
let first = 0;

function addCard([name, status, message, hasResult, hasThumbnail, warnings]) {
  const folder = `./${encodeURIComponent(name)}/`;
  const card = make("figure", {}, find("main"));
  if (hasThumbnail) make("img", {src: folder + "thumbnail.png", loading: "lazy", alt: ""}, card);
  const caption = make("figcaption", {}, card);
  const link = make("a", {textContent: name}, caption);
  if (status !== "pending") link.href = folder + (hasResult ? "report.json" : "failure.json");
  make("p", {textContent: status, className: `status ${status}`}, caption);
  if (message) make("p", {textContent: message}, caption);
  for (const warning of warnings) make("p", {textContent: warning, className: "warning"}, caption);
}

function show(from) {
  first = from;
  const status = location.hash.slice(1);
  const word = find("input").value.toLowerCase();
  const chosen = jobs.filter(job => (!status || job[1] === status) && job[0].toLowerCase().includes(word));
  const page = chosen.slice(first, first + pageSize);
  find("main").replaceChildren();
  page.forEach(addCard);
  for (const button of find("nav").children) button.setAttribute("aria-pressed", button.value === status);
  find("#shown").textContent = page.length ? `${first + 1}\u2013${first + page.length} of ${chosen.length}` : "none";
  find("#back").disabled = first === 0;
  find("#next").disabled = first + pageSize >= chosen.length;
  scrollTo(0, 0);
}

const counts = new Map([["", jobs.length]]);
for (const [, status] of jobs) counts.set(status, (counts.get(status) ?? 0) + 1);
for (const [status, count] of [...counts].sort((a, b) => b[1] - a[1])) {
  const onclick = () => { location.hash = status; };
  make("button", {value: status, textContent: `${status || "all"} ${count}`, onclick}, find("nav"));
}
find("#back").onclick = () => show(first - pageSize);
find("#next").onclick = () => show(first + pageSize);
find("input").oninput = window.onhashchange = () => show(0);
show(0);
</script>
</html>
)html";
}

}  // namespace sateen::batch
