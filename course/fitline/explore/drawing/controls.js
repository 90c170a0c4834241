// What ipywidgets' controls lack (names for screen readers, a ruler), and the buttons beside them.

const PIN_STYLES = [
  { tag: "A", ink: "green", dash: [7, 3] },
  { tag: "B", ink: "purple", dash: [2, 4] },
  { tag: "C", ink: "blue", dash: [9, 4, 1, 4] },
  { tag: "D", ink: "grey", dash: [] },
].map((style) => ({ ...style, width: 1.6 }));

// The kernel has no use for the controls' positions, and JupyterLab takes longer over its "busy"
// and "idle" replies than we take to draw. Where this fails, the explorer is slower but still right.
async function keepFromKernel(model) {
  for (const id of model.get("linked")) {
    const linked = await model.widget_manager?.get_model(id);
    if (linked) linked.save_changes = () => {};
  }
}

// Brings one control's element up to date, and says whether it has been rendered yet.
// Of each pair of selectors, the first is for ipywidgets 8 and the second for ipywidgets 7.
function dress(box, control, at) {
  const element = box?.querySelector(`.fitline-control-${control.name}`);
  const position = at[control.name];
  if (control.kind === "Switch") {
    const buttons = element?.querySelectorAll("button") ?? [];
    if (!buttons.length) return false;
    setAttribute(element, "role", "group");
    setAttribute(element, "aria-label", control.label);
    buttons.forEach((button, i) => setAttribute(button, "aria-pressed", i === position));
    return true;
  }
  const handle = element?.querySelector(".noUi-handle, .ui-slider-handle");
  if (!handle) return false;
  const attributes = {
    role: "slider",
    "aria-label": control.label,
    "aria-valuemin": 0,
    "aria-valuemax": control.options.length - 1,
    "aria-valuenow": position,
    "aria-valuetext": control.options[position],
  };
  for (const name in attributes) setAttribute(handle, name, attributes[name]);
  drawRuler(element, control, at);
  return true;
}

function drawRuler(element, control, at) {
  const marks = lookUp(control.ruler, at);
  if (!marks.length) return;
  const track = element.querySelector(".noUi-target, .ui-slider");
  const ruler = track.querySelector(".fitline-ruler") ?? add(track, "div", "ruler");
  const key = fingerprint(control.ruler, at);
  if (ruler.dataset.key === key) return;
  ruler.dataset.key = key;
  ruler.setAttribute("aria-hidden", true); // the readouts give the same values
  ruler.replaceChildren();
  element.classList.add("fitline-ruled");
  for (const [position, text, style] of marks) {
    add(ruler, "span", style, text).style.left = `${(100 * position) / (control.options.length - 1)}%`;
  }
}

// The buttons that step and play. Returns a function that stops the playing.
function makeButtons(parent, scene, positions, moveTo) {
  const sizes = Object.fromEntries(scene.controls.map((c) => [c.name, c.options.length]));
  let stop = () => {};

  // Says whether there was room to move.
  function advance(names, move) {
    const at = positions();
    let count = names.reduce((sum, name) => sum * sizes[name] + at[name], 0) + move;
    if (count < 0 || count >= names.reduce((all, name) => all * sizes[name], 1)) return false;
    for (const name of [...names].reverse()) {
      moveTo(name, count % sizes[name]);
      count = Math.floor(count / sizes[name]);
    }
    return true;
  }

  for (const { label, controls, move, every_ms } of scene.buttons) {
    const names = controls.split(" ");
    const button = add(parent, "button", "button", label);
    button.onclick = () => {
      const wasPlaying = button.textContent !== label;
      stop();
      if (wasPlaying) return;
      const moved = advance(names, move);
      if (!every_ms) return;
      if (!moved) names.forEach((name) => moveTo(name, 0));
      const timer = setInterval(() => advance(names, move) || stop(), every_ms);
      button.textContent = "Pause";
      stop = () => {
        clearInterval(timer);
        button.textContent = label;
      };
    };
  }
  return () => stop();
}

// The buttons and the list for pinned runs. Returns the pins, an array that is kept up to date.
function makePins(bar, parent, scene, positions, changed) {
  const pins = [];
  if (!scene.pin_label) return { pins, relist() {} };
  const list = add(parent, "ul", "pins");
  list.setAttribute("aria-label", "Pinned runs");
  list.setAttribute("aria-live", "polite");
  const relist = (look) => {
    list.replaceChildren();
    for (const { at, style } of pins) {
      const item = add(list, "li");
      swatch(add(item, "canvas", "swatch"), { kind: "Line", opacity: 1, ...style, tag: "" }, look);
      add(item, "b", "", `${style.tag} `);
      add(item, "span", "", joined(lookUp(scene.pin_label, at)));
    }
  };
  add(bar, "button", "button", "Pin this run").onclick = () => {
    const at = positions();
    if (pins.some((pin) => JSON.stringify(pin.at) === JSON.stringify(at))) return;
    const style = pins.length < PIN_STYLES.length ? PIN_STYLES[pins.length] : pins.shift().style;
    pins.push({ at, style });
    changed();
  };
  add(bar, "button", "button", "Clear pins").onclick = () => {
    pins.length = 0;
    changed();
  };
  return { pins, relist };
}
