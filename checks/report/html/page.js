// The page reads without this script. It draws the figures, traces the graph and unfolds what a link points at.

async function unpacked(id) {
  const packed = atob(document.getElementById(id).textContent);
  const bytes = new Uint8Array(packed.length);
  for (let k = 0; k < bytes.length; k++) bytes[k] = packed.charCodeAt(k);
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).text();
}

function draw(plot, library, lines) {
  // plotly.js takes longer to start than all the rest, so it waits for the first figure.
  if (!window.Plotly) document.head.append(Object.assign(document.createElement("script"), { text: library }));
  if (plot.data) return;
  const figure = plot.closest("figure");
  const { data, layout, moves, labels, readings } = JSON.parse(lines[plot.dataset.number]);
  Plotly.newPlot(plot, data, layout, { staticPlot: true, responsive: true });
  const slider = figure.querySelector("input");
  if (!slider) return;
  slider.addEventListener("input", () => {
    const [update, traces] = moves[slider.value];
    Plotly.restyle(plot, update, traces);
    slider.ariaValueText = figure.querySelector("output").textContent = labels[slider.value];
    figure.querySelector(".readout").textContent = readings[slider.value];
  });
  if (slider.value !== slider.defaultValue) slider.dispatchEvent(new Event("input"));
}

async function drawLazily(plots) {
  const library = await unpacked(":plotly");
  const lines = (await unpacked(":plots")).split("\n");
  const unfolded = (plot) => !plot.closest("details:not([open])");
  const observer = new IntersectionObserver(
    (entries) => entries.forEach(({ isIntersecting, target }) => isIntersecting && draw(target, library, lines)),
    { rootMargin: "300px" },
  );
  const watch = (plots) => plots.filter(unfolded).forEach((plot) => observer.observe(plot));
  watch(plots);
  document.addEventListener("toggle", ({ target }) => watch([...target.querySelectorAll(".plot")]), true);
  addEventListener("beforeprint", () => {
    plots.filter(unfolded).forEach((plot) => draw(plot, library, lines));
    // A figure is drawn at the width of the screen, and must scale to that of the paper.
    for (const svg of document.querySelectorAll(".main-svg")) {
      svg.setAttribute("viewBox", `0 0 ${svg.getAttribute("width")} ${svg.getAttribute("height")}`);
    }
  });
  addEventListener("afterprint", () => {
    document.querySelectorAll(".main-svg").forEach((svg) => svg.removeAttribute("viewBox"));
  });
}

function traceGraph(graph) {
  const edges = [...graph.querySelectorAll("path")];
  const nodes = new Map([...graph.querySelectorAll("a")].map((node) => [node.getAttribute("href").slice(1), node]));
  function light(start, near, far) {
    const reached = new Set([start]);
    for (const name of reached) {
      nodes.get(name).classList.add("lit");
      for (const edge of edges.filter((edge) => edge.dataset[near] === name)) {
        edge.classList.add("lit");
        reached.add(edge.dataset[far]);
      }
    }
  }
  const clear = () => graph.querySelectorAll(".lit").forEach((part) => part.classList.remove("lit"));
  for (const [name, node] of nodes) {
    const trace = () => (clear(), light(name, "to", "from"), light(name, "from", "to"));
    ["pointerenter", "focus"].forEach((event) => node.addEventListener(event, trace));
    ["pointerleave", "blur"].forEach((event) => node.addEventListener(event, clear));
  }
}

function unfoldTarget() {
  const target = document.querySelector("details:target");
  if (target) target.open = true;
}

const plots = [...document.querySelectorAll(".plot")];
if (plots.length) drawLazily(plots);
document.querySelectorAll(".graph").forEach(traceGraph);
addEventListener("hashchange", unfoldTarget);
addEventListener("load", unfoldTarget);
// Paper cannot be clicked, so what qualifies a verdict is unfolded for it.
addEventListener("beforeprint", () => document.querySelectorAll(".printed").forEach((fold) => (fold.open = true)));
