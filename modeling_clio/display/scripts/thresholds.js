// The two sliders. Each follows the model's own threshold for the schema, until the user moves it.

import { keep, kept } from "keeping.js";

const sliders = [...document.querySelectorAll("#thresholds input")];

export const movedThresholds = kept.thresholds ?? {};

export function startThresholds(onMove) {
  for (const slider of sliders) {
    slider.addEventListener("input", () => {
      movedThresholds[slider.name] = slider.valueAsNumber;
      keep("thresholds", movedThresholds);
      show(slider);
    });
    slider.addEventListener("change", onMove);
  }
}

export function setDefaultThresholds({ thresholds }) {
  for (const slider of sliders) {
    slider.value = movedThresholds[slider.name] ?? thresholds[slider.name];
    show(slider);
  }
}

function show(slider) {
  slider.nextElementSibling.textContent = slider.valueAsNumber.toFixed(2);
}
