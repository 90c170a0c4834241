// Reading what wire.py wrote: unpacking arrays, and looking tables up at the controls' positions.

function parse(json) {
  return JSON.parse(json, (_, value) => (value?.bytes === undefined ? value : unpack(value)));
}

// Nested arrays, whose innermost rows are views into one typed array.
function unpack({ bytes, shape, single }) {
  const text = atob(bytes);
  const raw = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) raw[i] = text.charCodeAt(i);
  const split = (flat, [count, ...rest]) => {
    if (count === undefined) return flat[0];
    if (!rest.length) return flat;
    const size = flat.length / count;
    const row = (_, i) => split(flat.subarray(i * size, (i + 1) * size), rest);
    return Array.from({ length: count }, row);
  };
  return split(new (single ? Float32Array : Float64Array)(raw.buffer), shape);
}

const isLeaf = (value) => value === null || typeof value !== "object" || ArrayBuffer.isView(value);

// The counterpart of scene.frame. The names of the controls that mattered are added to `used`.
function lookUp(value, at, used = new Set()) {
  if (isLeaf(value)) return value;
  if (Array.isArray(value)) return value.map((each) => lookUp(each, at, used));
  if (value.by) {
    value.by.forEach((name) => used.add(name));
    return lookUp(value.by.reduce((table, name) => table[at[name]], value.table), at, used);
  }
  const found = {};
  for (const key in value) found[key] = lookUp(value[key], at, used);
  return found;
}

// A string that changes only when the value does.
function fingerprint(value, at) {
  const used = new Set();
  lookUp(value, at, used);
  return [...used].map((name) => `${name}=${at[name]}`).join();
}

const joined = (text) => (typeof text === "string" ? text : text.map(joined).join(""));

function add(parent, tag, name = "", text = "") {
  const child = parent.appendChild(document.createElement(tag));
  if (name) child.className = `fitline-${name}`;
  child.textContent = text;
  return child;
}

// Writing to the page costs a layout, so these write only what has changed.
function setText(element, text) {
  const wanted = joined(text);
  if (element.textContent !== wanted) element.textContent = wanted;
}

function setAttribute(element, name, value) {
  if (element.getAttribute(name) !== String(value)) element.setAttribute(name, value);
}
