// An explanation's picture, to explore: point at a box to follow its lines, and drag it to move it.

const place = (node) => node.transform.baseVal[0].matrix;

// Fades all but a node and what lies on its way to the left and to the right.
function highlight(nodes, edges, id) {
  const lit = new Set([id]);
  function follow(from, near, far) {
    for (const edge of edges.filter((one) => one.dataset[near] === from && !lit.has(one))) {
      lit.add(edge).add(edge.dataset[far]);
      follow(edge.dataset[far], near, far);
    }
  }
  follow(id, "source", "target");
  follow(id, "target", "source");
  for (const item of [...nodes.values(), ...edges]) item.classList.toggle("faded", Boolean(id) && !lit.has(item.dataset.id ?? item));
}

function redraw(edge, nodes) {
  const [left, right] = [nodes.get(edge.dataset.source), nodes.get(edge.dataset.target)].sort((a, b) => place(a).e - place(b).e);
  const [start, end] = [place(left).e + left.querySelector("rect").width.baseVal.value, place(right).e];
  const bend = Math.max((end - start) / 2, 30);
  edge.setAttribute("d", `M${start},${place(left).f} C${start + bend},${place(left).f} ${end - bend},${place(right).f} ${end},${place(right).f}`);
}

export function picture(text) {
  const svg = document.importNode(new DOMParser().parseFromString(text.trim(), "image/svg+xml").documentElement, true);
  const nodes = new Map([...svg.querySelectorAll(".node")].map((node) => [node.dataset.id, node]));
  const edges = [...svg.querySelectorAll(".edge")];
  const pointer = (event) => new DOMPoint(event.clientX, event.clientY).matrixTransform(svg.getScreenCTM().inverse());
  const within = (value, least, most) => Math.round(Math.min(Math.max(value, least), most));
  for (const [id, node] of nodes) {
    node.onpointerdown = (event) => {
      const [grip, { e, f }, { width, height }] = [pointer(event), place(node), svg.viewBox.baseVal];
      node.setPointerCapture(event.pointerId);
      node.onpointermove = (moved) => {
        const { x, y } = pointer(moved);
        node.setAttribute("transform", `translate(${within(e + x - grip.x, 0, width - node.getBBox().width)},${within(f + y - grip.y, 12, height - 12)})`);
        for (const edge of edges) if ([edge.dataset.source, edge.dataset.target].includes(id)) redraw(edge, nodes);
      };
    };
    node.onlostpointercapture = () => (node.onpointermove = null);
  }
  for (const type of ["pointerover", "focusin"]) svg.addEventListener(type, (event) => highlight(nodes, edges, event.target.closest(".node")?.dataset.id));
  svg.onpointerleave = () => highlight(nodes, edges);
  return svg;
}
