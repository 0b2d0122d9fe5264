// Draws each element that has a data-plot: counts as bars, and times as lines.
(() => {
  const CANVAS_HEIGHT = 130;
  const UNITS = [[86400000, "d"], [3600000, "h"], [60000, "m"], [1000, "s"], [1, "ms"]];
  const compact = new Intl.NumberFormat("en", { notation: "compact", maximumFractionDigits: 1 });
  let drawn = [];

  function duration(millis) {
    const [size, unit] = UNITS.find(([size]) => millis >= size) ?? [1, millis ? "ms" : ""];
    return Number((millis / size).toPrecision(3)) + unit;
  }

  const clock = (seconds, parts) => new Date(seconds * 1000).toLocaleString("en-GB", parts);
  const HOURS = { hour: "2-digit", minute: "2-digit" };

  // A canvas cannot read the style sheet's variables, so an element resolves them.
  function color(element, name, opacity = 1) {
    element.style.color = `var(--${name})`;
    return getComputedStyle(element).color.replace(")", `, ${opacity})`);
  }

  function draw(element) {
    const { times, unit, lines } = JSON.parse(element.dataset.plot);
    const timed = unit === "ms";
    const step = times[1] - times[0];
    const days = step * times.length > 2 * 86400;
    const axis = { stroke: color(element, "muted"), font: "11px " + getComputedStyle(element).fontFamily, ticks: { show: false } };
    const series = lines.map((line) => ({
      label: timed ? line.name : `${line.name} ${unit}`,
      stroke: color(element, line.color),
      fill: line.color === "faint" ? undefined : color(element, line.color, timed ? 0.12 : 0.7),
      width: !timed ? 0 : line.color === "faint" ? 1 : 1.5,
      paths: timed ? undefined : uPlot.paths.bars({ size: [0.7] }),
      // A point with no neighbour has no line to show it.
      points: { show: false, size: 4, fill: color(element, line.color), filter: () => (timed ? alone(line.values) : null) },
      value: (plot, value) => (value == null ? "" : timed ? duration(value) : value.toLocaleString("en")),
    }));
    const options = {
      width: element.clientWidth,
      height: CANVAS_HEIGHT,
      padding: [10, 8, 0, 0],
      cursor: { y: false, drag: { x: false }, sync: { key: "plots" } },
      legend: { markers: { width: 0, fill: (plot, i) => series[i - 1].stroke } },
      scales: {
        x: { range: [times[0] - step / 2, times.at(-1) + step / 2] },
        // One slow attempt would flatten the mean, so the longest may leave the chart at the top.
        y: { range: (plot, least, most) => [0, Math.max(2, 1.1 * Math.min(most, 3 * Math.max(...lines[0].values)))] },
      },
      axes: [
        {
          ...axis,
          size: 22,
          space: 64,
          grid: { show: false },
          incrs: [300, 600, 900, 1800, 7200, 14400, 21600, 43200, 86400, 172800].filter((span) => !days || span >= 86400),
          values: (plot, ticks) => ticks.map((tick) => clock(tick, days ? { weekday: "short", day: "numeric" } : HOURS)),
        },
        {
          ...axis,
          size: 52,
          space: 24,
          grid: { stroke: color(element, "line"), width: 1 },
          incrs: increments(timed),
          values: (plot, ticks) => ticks.map((tick) => (timed ? duration(tick) : compact.format(tick))),
        },
      ],
      series: [{ value: (plot, time) => (time == null ? "" : clock(time, { weekday: "short", ...HOURS })) }, ...series],
    };
    return new uPlot(options, [times, ...lines.map((line) => line.values)], element);
  }

  const alone = (values) => [...values.keys()].filter((i) => values[i] != null && values[i - 1] == null && values[i + 1] == null);

  // Whole counts, and round times.
  function increments(timed) {
    const decimal = (powers) => [...Array(powers).keys()].flatMap((power) => [1, 2, 5].map((n) => n * 10 ** power));
    const minutes = [0.5, 1, 2, 5, 10, 30, 60, 120, 360, 720].map((n) => n * 60000);
    return timed ? [0.5, ...decimal(4), 10000, ...minutes, ...decimal(4).map((n) => n * 86400000)] : decimal(12);
  }

  function drawAll() {
    const cursors = drawn.map(({ cursor: { left, top } }) => ({ left, top }));
    drawn.forEach((plot) => plot.destroy());
    drawn = findAll("[data-plot]").map(draw);
    // Keeps the value under the pointer in the legend. uPlot lays a chart out in a microtask.
    queueMicrotask(() => drawn.forEach((plot, index) => cursors[index]?.left >= 0 && plot.setCursor(cursors[index])));
  }

  for (const type of ["DOMContentLoaded", "htmx:afterSwap", "themed"]) {
    document.addEventListener(type, drawAll);
  }
  addEventListener("resize", drawAll);
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", drawAll);
})();
