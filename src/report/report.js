"use strict";
// Lets a pointer or the keyboard choose a point of the Pareto plots. The page reads whole without it.
for (const explorer of document.querySelectorAll(".explorer")) {
  const all = (selector, within = explorer) => [...within.querySelectorAll(selector)];
  const panels = all("[data-panel]");
  const REACH_PX = 24;
  let selected;

  const show = (trial) => {
    for (const panel of panels) panel.hidden = panel.dataset.panel !== trial;
    for (const dot of all("[data-trial]")) dot.classList.toggle("shown", dot.dataset.trial === trial);
  };

  const select = (trial) => {
    selected = trial;
    // Each plot is one stop of the Tab key.
    for (const dot of all("[data-trial]")) {
      dot.tabIndex = dot.dataset.trial === trial ? 0 : -1;
      dot.setAttribute("aria-pressed", dot.dataset.trial === trial);
    }
    show(trial);
  };

  for (const plot of all(".plot > svg")) {
    const drawn = all("[data-trial]", plot);
    const dots = [...drawn].sort((a, b) => a.cx.baseVal.valueInSpecifiedUnits - b.cx.baseVal.valueInSpecifiedUnits);
    for (const dot of dots) dot.setAttribute("role", "button");

    // A finger is wider than a dot. Of dots in one place, the one on top wins.
    const nearest = (event) => {
      let found, least = REACH_PX;
      for (const dot of drawn) {
        const box = dot.getBoundingClientRect();
        const distance = Math.hypot(box.x + box.width / 2 - event.clientX, box.y + box.height / 2 - event.clientY);
        if (distance <= least + 0.01) [found, least] = [dot, distance];
      }
      return found;
    };
    const choose = (dot) => {
      if (!dot) return;
      select(dot.dataset.trial);
      dot.focus({ preventScroll: true });
    };

    plot.addEventListener("pointermove", (event) => show(nearest(event)?.dataset.trial ?? selected));
    plot.addEventListener("pointerleave", () => show(selected));
    plot.addEventListener("click", (event) => choose(nearest(event)));
    plot.parentNode.addEventListener("keydown", (event) => {
      const at = dots.indexOf(event.target);
      const isOnFront = (dot) => dot.matches(".front, .best");
      const targets = {
        ArrowLeft: dots[at - 1],
        ArrowRight: dots[at + 1],
        ArrowDown: dots.slice(0, at).filter(isOnFront).pop(),
        ArrowUp: dots.slice(at + 1).find(isOnFront),
        Home: dots[0],
        End: dots.at(-1),
      };
      if (!(event.key in targets)) return;
      event.preventDefault();
      choose(targets[event.key]);
    });
  }

  const aside = explorer.querySelector("aside");
  const hint = aside.appendChild(document.createElement("p"));
  hint.className = "note hint";
  hint.textContent = "Click a point, or step with ← →. ↑ ↓ follow the front.";
  aside.setAttribute("aria-live", "polite");
  select(panels.find((panel) => !panel.hidden).dataset.panel);
}
