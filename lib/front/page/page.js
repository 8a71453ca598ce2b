"use strict";
// The page is whole without this script. It adds the sliders, which show lines of their tables.

function addSlider(tradeoff) {
  const slider = tradeoff.querySelector("input");
  const readout = tradeoff.querySelector(".readout");
  const lines = [...tradeoff.querySelector("tbody").rows];
  const marks = tradeoff.querySelectorAll(".step");

  function show() {
    const step = slider.valueAsNumber;
    let chips = [];
    for (const line of lines.slice(0, step + 1)) {
      if (line.classList.contains("anew")) chips = [];
      chips.push(...line.querySelectorAll(".chip"));
    }
    lines.forEach((line, index) => {
      line.classList.toggle("chosen", index === step);
      marks[index].classList.toggle("chosen", index === step);
    });
    const kept = ["no feature", "this feature"][chips.length] ?? `these ${chips.length} features`;
    readout.querySelector("span").textContent = `With ${kept} kept,`;
    readout.querySelector("b").textContent = lines[step].cells[2].textContent;
    readout.querySelector(".chips").replaceChildren(...chips.map((chip) => chip.cloneNode(true)));
    slider.setAttribute("aria-valuetext", readout.querySelector("p").textContent);
  }

  slider.addEventListener("input", show);
  show();
  slider.hidden = readout.hidden = tradeoff.querySelector("details").open = false;
}

document.querySelectorAll(".tradeoff").forEach(addSlider);

// Paper cannot be unfolded.
addEventListener("beforeprint", () => {
  const folded = document.querySelectorAll("details:not([open])");
  const unfold = (open) => folded.forEach((details) => (details.open = open));
  unfold(true);
  addEventListener("afterprint", () => unfold(false), { once: true });
});
